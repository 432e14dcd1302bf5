package mount

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/yaml"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unpack writes the content of a .gz, .tar.gz or .tgz file into a new directory, and returns the path of name there.
func unpack(t *testing.T, archive, name string) string {
	dir, file := t.TempDir(), must(os.Open(archive))
	defer file.Close()
	content := must(gzip.NewReader(file))
	write := func(name string, from io.Reader) {
		path := filepath.Join(dir, must(filepath.Localize(name)))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, must(io.ReadAll(from)), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.HasSuffix(archive, ".tar.gz") && !strings.HasSuffix(archive, ".tgz") {
		write(name, content)
		return filepath.Join(dir, name)
	}
	for entries := tar.NewReader(content); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return filepath.Join(dir, name)
		}
		if must(entry, err).Typeflag == tar.TypeReg && (entry.Name == name || !strings.HasSuffix(name, ".json")) {
			write(entry.Name, entries)
		}
	}
}

// judge reads a document with kin-openapi alone.
func judge(path string) *openapi3.T {
	text := must(os.ReadFile(path))
	if !strings.HasSuffix(path, ".json") {
		text = must(yaml.YAMLToJSON(text))
	}
	var swagger openapi2.T
	if json.Unmarshal(text, &swagger) == nil && swagger.Swagger != "" {
		return must(openapi2conv.ToV3(&swagger))
	}
	loader := openapi3.NewLoader()
	if loader.IsExternalRefsAllowed = strings.Contains(string(text), `.yml"`); !loader.IsExternalRefsAllowed {
		return must(loader.LoadFromData(text))
	}
	return must(loader.LoadFromData(bundle(path)))
}

// bundle puts a document's files into one, because kin-openapi follows no reference that stands
// for an operation or a description. Parts that lead back to themselves become components.
func bundle(path string) []byte {
	b := bundler{files: map[string]any{}, done: map[string]any{}, entered: map[string]bool{}, circular: map[string]string{}}
	root := b.follow(path, "").(map[string]any)
	schemas := map[string]any{}
	for key, name := range b.circular {
		schemas[name] = b.done[key]
	}
	root["components"].(map[string]any)["schemas"] = schemas
	return must(json.Marshal(root))
}

type bundler struct {
	files, done map[string]any
	entered     map[string]bool
	circular    map[string]string
}

func (b bundler) follow(file, pointer string) any {
	key := file + "#" + pointer
	if b.entered[key] {
		b.circular[key] = filepath.Base(file) + strings.ReplaceAll(pointer, "/", "_")
		return map[string]any{"$ref": "#/components/schemas/" + b.circular[key]}
	}
	if v, found := b.done[key]; found {
		return v
	}
	if b.files[file] == nil {
		var content any
		_ = json.Unmarshal(must(yaml.YAMLToJSON(must(os.ReadFile(file)))), &content)
		b.files[file] = content
	}
	v := b.files[file]
	for _, step := range strings.Split(pointer, "/")[1:] {
		v = v.(map[string]any)[step]
	}
	b.entered[key] = true
	defer delete(b.entered, key)
	b.done[key] = b.expand(file, v)
	return b.done[key]
}

func (b bundler) expand(file string, v any) any {
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = b.expand(file, v[i])
		}
		return items
	case map[string]any:
		if ref, isRef := v["$ref"].(string); isRef {
			name, pointer, _ := strings.Cut(ref, "#")
			if name != "" {
				file = filepath.Join(filepath.Dir(file), name)
			}
			return b.follow(file, pointer)
		}
		members := map[string]any{}
		for key, member := range v {
			if key != "x-codeSamples" && key != "responses" && key != "mapping" {
				members[key] = b.expand(file, member)
			}
		}
		return members
	}
	return v
}
