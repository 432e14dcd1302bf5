package openapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
)

func load(ctx context.Context, env incur.Env, opts Options) (*spec.API, error) {
	if opts.File != "" {
		opts.File = env.Path(opts.File)
	}
	if opts.URL != "" {
		opts.Client = httpclient.ForLoad(env, opts.Client)
	}
	return opts.read(ctx, spec.Reader{}, cacheOf(env, opts.Naming))
}

func (o Options) documentName() string {
	if u, err := url.Parse(o.URL); o.URL != "" && err == nil {
		return shownURL(u)
	}
	return cmp.Or(o.File, "the document") // An address that cannot be parsed may hold a password anywhere.
}

func (o Options) read(ctx context.Context, reader spec.Reader, kept cache) (api *spec.API, err error) {
	if !slices.Contains([]Naming{"", ByTag, ByResource}, o.Naming) {
		return nil, optionsError("Naming is %q; use ByTag or ByResource", o.Naming)
	}
	reader.Naming = spec.Naming(o.Naming)
	switch hasBytes := o.Document != nil; {
	case hasBytes && o.File+o.URL == "":
		api, err = readBytes(o.Document, reader, kept)
	case !hasBytes && o.File != "" && o.URL == "":
		api, err = readFile(o.File, reader, kept)
	case !hasBytes && o.File == "" && o.URL != "":
		api, err = readURL(ctx, o.Client, o.URL, reader, kept)
	default:
		return nil, optionsError("set one of Document, File and URL")
	}
	if err != nil {
		return nil, incur.Wrap(err, "%s", o.documentName())
	}
	if o.Naming != "" && api.Names().Naming != reader.Naming {
		return nil, optionsError("Naming is %q, but the index has its names by %q; leave Naming out, or compile a new index", o.Naming, api.Names().Naming)
	}
	return api, nil
}

// isQuick reports whether reading raw takes too little time for a cache to help.
func isQuick(raw []byte) bool { return spec.IsJSON(raw) || spec.IsIndex(raw) }

func readBytes(raw []byte, reader spec.Reader, kept cache) (*spec.API, error) {
	if isQuick(raw) || kept.isOff() {
		return reader.Read(raw, noNeighbours{})
	}
	key := fmt.Sprintf("bytes:%x", sha256.Sum256(raw))
	if entry, found := kept.get(key); found && !spec.IsOldIndex(entry.index) {
		return entry.api, nil
	}
	api, err := reader.Read(raw, noNeighbours{})
	if err == nil {
		kept.put(key, validators{}, api.Index())
	}
	return api, err
}

type noNeighbours struct{}

func (noNeighbours) Locate(string, string) (string, error) {
	return "", errors.New("a document that is given as bytes has no neighbours; compile it, or give it as a file")
}

func (noNeighbours) Read(string) ([]byte, error) { return nil, fs.ErrNotExist }

func readFile(name string, reader spec.Reader, kept cache) (*spec.API, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: filepath.Dir(name), document: filepath.Base(name), stamps: map[string]string{}}
	if entry, found := kept.get("file:" + name); found && f.isUnchanged(entry.Files) {
		return entry.api, nil
	}
	raw, err := f.Read(f.document)
	if failure, ok := errors.AsType[*fs.PathError](err); ok { // the caller names the file
		return nil, failure.Err
	} else if err != nil {
		return nil, err
	}
	api, err := reader.Read(raw, f)
	if err == nil && !isQuick(raw) && !kept.isOff() {
		index := api.Index() // which reads the neighbours, and so comes first
		kept.put("file:"+name, validators{Files: f.stamps}, index)
	}
	return api, err
}

// folder is the directory of a document on disk. No reference leads out of it.
type folder struct {
	dir, document string
	// stamps tell whether each file that was read has changed since.
	stamps map[string]string
}

func (f *folder) Locate(from, ref string) (string, error) {
	u, err := url.Parse(ref)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return "", errors.New("it leads to another host; bundle the document")
	}
	name := path.Join(path.Dir(from), u.Path)
	switch {
	case path.IsAbs(u.Path) || !filepath.IsLocal(name):
		return "", errors.New("it leads out of the document's directory; move the file into it")
	case name == f.document:
		return "", nil
	}
	return name, nil
}

func (f *folder) Read(name string) ([]byte, error) {
	f.stamps[name] = f.stamp(name) // a missing file counts too, for when it comes
	open := os.OpenInRoot
	if name == f.document { // which the author named, and which may be a link
		open = func(dir, name string) (*os.File, error) { return os.Open(filepath.Join(dir, name)) }
	}
	info, err := os.Stat(filepath.Join(f.dir, name))
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", name)
	}
	file, err := open(f.dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readLimited(file, info.Size())
}

func (f *folder) stamp(name string) string {
	info, err := os.Stat(filepath.Join(f.dir, name))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano(), " ", uint32(info.Mode()))
}

func (f *folder) isUnchanged(stamps map[string]string) bool {
	for name, stamp := range stamps {
		if f.stamp(name) != stamp {
			return false
		}
	}
	return len(stamps) > 0
}

// readLimited reads a file of a document. size is what to expect, or negative.
func readLimited(r io.Reader, size int64) ([]byte, error) {
	if size > spec.MaxBytes {
		return nil, spec.ErrTooLarge
	}
	text := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(r, spec.MaxBytes+1)); err != nil {
		return nil, err
	}
	if text.Len() > spec.MaxBytes {
		return nil, spec.ErrTooLarge
	}
	return text.Bytes(), nil
}
