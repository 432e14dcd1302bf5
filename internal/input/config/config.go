// Package config reads a config file, in any of its formats, as JSON.
package config

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/files/tojson"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Decoder turns a file's UTF-8 text into JSON.
type Decoder = func(text []byte) (json []byte, err error)

// Parse reads the content of the file called name. The extension chooses the
// format; an unknown one is JSON if the text starts like it, else YAML.
// A file with nothing but comments is an empty object.
func Parse(name string, raw []byte, decoders map[string]Decoder) (input.Given, error) {
	if len(raw) > jsonx.MaxBytes {
		return input.Given{}, jsonx.ErrTooLarge
	}
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return input.Given{}, err
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	var root input.Given
	switch decode, custom := decoders[strings.ToLower(filepath.Ext(name))]; {
	case custom:
		root.JSON, err = parseWith(decode, text)
	case IsJSON(name, text):
		root.JSON, err = parseWith(tojson.JSONC, text)
	default:
		root, err = parseYAML(text)
		if root.JSON.Kind() != jsonx.Object && isAssignments(text) {
			formats := append([]string{"JSON", "YAML"}, slices.Sorted(maps.Keys(decoders))...)
			err = fmt.Errorf("this looks like TOML, INI or a .env file, but the formats that are read are %s", strings.Join(formats, ", "))
		}
	}
	switch {
	case err != nil:
		return input.Given{}, err
	case root.JSON == "null":
		return input.Given{JSON: "{}"}, nil
	}
	return root, checkCounts(root.JSON)
}

// IsJSON tells JSON from YAML.
func IsJSON(name string, text []byte) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml":
		return false
	case ".json", ".jsonc":
		return true
	}
	start := bytes.TrimSpace(text)
	return len(start) > 0 && (start[0] == '{' || start[0] == '/')
}

func parseWith(decode Decoder, text []byte) (jsonx.Value, error) {
	text, err := decode(text)
	if err != nil {
		return "", err
	}
	return jsonx.Parse(text)
}

func parseYAML(text []byte) (input.Given, error) {
	root, written, err := tojson.YAMLAsWritten(text, tojson.Limits{Size: jsonx.MaxBytes, Memory: maxYAMLMemory})
	if err == nil {
		_, err = jsonx.Parse([]byte(root)) // for its limits
	}
	return input.Given{JSON: root, Written: written}, err
}

// isAssignments reports whether the first line that says anything is KEY=VALUE or [SECTION].
func isAssignments(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			key, _, assigns := bytes.Cut(line, []byte("="))
			isSection := line[0] == '[' && line[len(line)-1] == ']' && bytes.ContainsRune(text, '=')
			return isSection || assigns && !bytes.ContainsRune(key, ':')
		}
	}
	return false
}
