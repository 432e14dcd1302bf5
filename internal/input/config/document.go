package config

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/files/tojson"
	"github.com/incurgo/incur-go/internal/input"
)

// ParseDocument reads a file of input: JSON, which may have comments, or else an object or list in YAML.
// Text that begins as JSON does is not tried as YAML unless its name asks for that,
// since YAML would find a reading for much JSON that is broken.
func ParseDocument(name string, raw []byte) (input.Given, error) {
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return input.Given{}, err
	}
	start := bytes.TrimSpace(text)
	if len(start) == 0 {
		return input.Given{}, errors.New("it is empty")
	}
	asJSON := func(text []byte) ([]byte, error) { return text, nil }
	if bytes.ContainsAny(text, "{[") { // without a value, comments alone would count as an object
		asJSON = tojson.JSONC
	}
	root, jsonErr := parseWith(asJSON, bytes.Clone(text))
	extension := strings.ToLower(filepath.Ext(name))
	isJSON := IsJSON(name, text) || start[0] == '[' && extension != ".yaml" && extension != ".yml"
	if jsonErr == nil || isJSON {
		return input.Given{JSON: root}, jsonErr
	}
	given, err := parseYAML(text)
	if err == nil && given.JSON.IsScalar() {
		err = errors.New("it holds neither JSON nor an object or list in YAML")
	}
	return given, err
}
