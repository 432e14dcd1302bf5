// Package config reads a config file, in any of its formats, as JSON.
package config

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/textfile"
	"github.com/incurgo/incur-go/internal/tojson"
)

// Decoder turns a file's UTF-8 text into JSON.
type Decoder = func(text []byte) (json []byte, err error)

// Parse reads the content of the file called name. The extension chooses the
// format; an unknown one is JSON if the text starts like it, else YAML.
// A file with nothing but comments is an empty object.
func Parse(name string, raw []byte, decoders map[string]Decoder) (jsonx.Value, error) {
	if len(raw) > jsonx.MaxBytes {
		return "", jsonx.ErrTooLarge
	}
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return "", err
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	extension := strings.ToLower(filepath.Ext(name))
	decode, custom := decoders[extension]
	switch start := bytes.TrimSpace(text); {
	case custom:
	case extension == ".yaml" || extension == ".yml":
		decode = fromYAML
	case extension == ".json" || extension == ".jsonc" || len(start) > 0 && (start[0] == '{' || start[0] == '/'):
		decode = tojson.JSONC
	default:
		decode = fromYAML
	}
	if text, err = decode(text); err != nil {
		return "", err
	}
	root, err := jsonx.Parse(text)
	switch {
	case err != nil:
		return "", err
	case root == "null":
		return "{}", nil
	}
	return root, checkCounts(root)
}

func fromYAML(text []byte) ([]byte, error) {
	return tojson.YAML(text, tojson.Limits{Size: jsonx.MaxBytes, Memory: maxYAMLMemory})
}
