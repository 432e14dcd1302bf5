package surface

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/files/tojson"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxBytes is far over the limit for other JSON, because a mounted API of 1,000 operations can take 40 MB, and more if indented.
const maxBytes = 512 << 20

// maxDepth is far over that of any schema that a tool can publish.
const maxDepth = 1000

var errTooDeep = errors.New("it is nested deeper than the limit of 1000 levels")

// Read reads a manifest, alone or in an envelope, in any encoding that an editor or a shell gives a file.
func Read(r io.Reader) (Manifest, error) {
	raw, err := readAll(r)
	if err != nil {
		return Manifest{}, err
	}
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return Manifest{}, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return Manifest{}, errors.New("it is empty")
	}
	if text, err = tojson.JSONC(text); err != nil {
		return Manifest{}, fmt.Errorf("it is not JSON: %w", err)
	}
	root, err := jsonx.Compact(text)
	if err != nil {
		return Manifest{}, fmt.Errorf("it is not JSON: %w", err)
	}
	switch root.Get("ok") {
	case "true":
		root = root.Get("data")
	case "false":
		return Manifest{}, errors.New("it holds a failure: " + root.Get("error").Get("message").Text())
	}
	return decode(root)
}

// readAll refuses what cannot be a manifest by its first bytes, since it may have no end.
func readAll(r io.Reader) ([]byte, error) {
	const opening = 4096
	buffered := bufio.NewReaderSize(r, opening)
	first, err := buffered.Peek(opening)
	if err != nil {
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return first, err
	}
	const spaceAndMarks = " \t\r\n\x00\xef\xbb\xbf\xff\xfe"
	i := slices.IndexFunc(first, func(c byte) bool { return strings.IndexByte(spaceAndMarks, c) < 0 })
	if i < 0 || first[i] != '{' && first[i] != '/' {
		return nil, errors.New("it does not begin with a JSON object, so it is not a manifest")
	}
	// The pieces are joined only if they are within the limit, or a refusal would take twice the memory.
	var pieces [][]byte
	for size := 0; size <= maxBytes; size += len(pieces[len(pieces)-1]) {
		piece, err := io.ReadAll(io.LimitReader(buffered, 1<<20))
		if err != nil || len(piece) == 0 {
			return bytes.Join(pieces, nil), err
		}
		pieces = append(pieces, piece)
	}
	return nil, errors.New("it is over the limit of 512 MiB")
}

func decode(root jsonx.Value) (Manifest, error) {
	switch format, err := strconv.Atoi(string(root.Get("manifestVersion"))); {
	case err != nil || format < 1:
		return Manifest{}, errors.New(`it has no "manifestVersion", so it is not a manifest`)
	case format == CompactFormat:
		if root, err = expand(root); err != nil {
			return Manifest{}, err
		}
		return decode(root)
	case format > CompactFormat:
		return Manifest{}, fmt.Errorf("it has the format %d, and this release of incur-go reads up to %d; use a newer one", format, CompactFormat)
	case root.Get("commands").Kind() != jsonx.Array || root.Get("groups").Kind() != jsonx.Array:
		return Manifest{}, errors.New(`it lacks "commands" or "groups", so it is not a whole manifest`)
	case root.IsDeeperThan(maxDepth):
		return Manifest{}, errTooDeep
	}
	var m Manifest
	if err := json.Unmarshal([]byte(root), &m); err != nil {
		return Manifest{}, fmt.Errorf("it is not a manifest: %w", err)
	}
	return m, nil
}
