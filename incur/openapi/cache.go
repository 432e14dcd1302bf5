package openapi

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

const cacheVersion = 1

// cache keeps the indexes of documents that are slow to get. A file there is
// one line of JSON, and then the index. The zero value keeps nothing.
type cache struct{ dir string }

// validators tell whether a cached index is still that of its document.
type validators struct {
	ETag         string            `json:"etag,omitempty"`
	LastModified string            `json:"lastModified,omitempty"`
	FreshUntil   time.Time         `json:"freshUntil,omitzero"`
	Files        map[string]string `json:"files,omitempty"`
	// MovedTo is as in [spec.API].
	MovedTo string `json:"movedTo,omitempty"`
}

type cacheHead struct {
	Version int `json:"version"`
	// Size is the index's, so that one that was cut short is not used.
	Size int `json:"size"`
	// Checksum is the index's CRC-32. The first files of this format have none.
	Checksum uint32 `json:"checksum,omitempty"`
	validators
}

// describes reports whether index is the one that was written. A crash can leave a file of the right size with zeros in it.
func (h cacheHead) describes(index []byte) bool {
	if h.Checksum == 0 {
		return h.Size == len(index) && bytes.IndexByte(index, 0) < 0
	}
	return h.Size == len(index) && h.Checksum == crc32.ChecksumIEEE(index)
}

type cached struct {
	validators
	index []byte
	api   *spec.API
}

func cacheOf(env incur.Env, naming Naming) cache {
	if env.CacheDir() == "" {
		return cache{}
	}
	dir := filepath.Join(env.CacheDir(), filepath.Base(env.App()), "openapi")
	if naming == ByResource {
		dir = filepath.Join(dir, string(naming))
	}
	return cache{dir}
}

func (c cache) isOff() bool { return c.dir == "" }

// path is made of a digest, because an address may hold a key.
func (c cache) path(key string) string {
	digest := sha256.Sum256([]byte(key))
	return filepath.Join(c.dir, fmt.Sprintf("%x", digest[:16]))
}

// get takes a file that is damaged, or of another version, for none.
func (c cache) get(key string) (entry cached, found bool) {
	if c.isOff() {
		return cached{}, false
	}
	text, _ := os.ReadFile(c.path(key))
	line, index, _ := bytes.Cut(text, []byte("\n"))
	var head cacheHead
	if json.Unmarshal(line, &head) != nil || head.Version != cacheVersion || !head.describes(index) || !spec.IsIndex(index) {
		return cached{}, false
	}
	api, err := spec.Read(index, nil)
	if err != nil {
		return cached{}, false
	}
	if spec.IsOldIndex(index) { // It serves only while its document cannot be had.
		head.validators = validators{}
	}
	api.MovedTo = head.MovedTo
	return cached{head.validators, index, api}, true
}

// put ignores a failure: without a cache the document is only read again.
func (c cache) put(key string, v validators, index []byte) {
	if c.isOff() {
		return
	}
	head, _ := json.Marshal(cacheHead{cacheVersion, len(index), crc32.ChecksumIEEE(index), v})
	_ = textfile.WriteAtomic(c.path(key), slices.Concat(head, []byte("\n"), index), 0o600)
}
