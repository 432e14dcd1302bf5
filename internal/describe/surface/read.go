package surface

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/files/tojson"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxBytes is far over the limit for other JSON, because a mounted API of 1,000 operations can take 40 MB.
const maxBytes = 1 << 30

// Read reads a manifest, alone or in an envelope, in any encoding that an editor or a shell gives a file.
func Read(r io.Reader) (Manifest, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return Manifest{}, err
	}
	if len(raw) > maxBytes {
		return Manifest{}, errors.New("it is over the limit of 1 GiB")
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

func decode(root jsonx.Value) (Manifest, error) {
	switch format, err := strconv.Atoi(string(root.Get("manifestVersion"))); {
	case err != nil || format < 1:
		return Manifest{}, errors.New(`it has no "manifestVersion", so it is not a manifest`)
	case format > Format:
		return Manifest{}, fmt.Errorf("it has the format %d, and this release of incur-go reads up to %d; use a newer one", format, Format)
	case root.Get("commands").Kind() != jsonx.Array || root.Get("groups").Kind() != jsonx.Array:
		return Manifest{}, errors.New(`it lacks "commands" or "groups", so it is not a whole manifest`)
	}
	var m Manifest
	if err := json.Unmarshal([]byte(root), &m); err != nil {
		return Manifest{}, fmt.Errorf("it is not a manifest: %w", err)
	}
	return m, nil
}
