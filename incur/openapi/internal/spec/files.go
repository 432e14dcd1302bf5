package spec

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/files/tojson"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// The limits on a document, with all its files.
const (
	MaxBytes      = 128 << 20
	maxFiles      = 20_000
	maxYAMLMemory = 1 << 30
	maxHops       = 32 // from one reference to the next
)

// ErrTooLarge reports a document over [MaxBytes].
var ErrTooLarge = errors.New("larger than the limit of 128 MiB")

// Neighbours gives the files that a document refers to.
type Neighbours interface {
	// Locate returns the name of what ref, in the file from, points at. The document's own name is "".
	Locate(from, ref string) (name string, err error)
	Read(name string) ([]byte, error)
}

// node is a part of a document, and the file in which its references start.
type node struct {
	jsonx.Value
	file string
}

func (n node) get(key string) node { return node{n.Get(key), n.file} }

// fields returns an object's members, for code that reads several of them.
func (n node) fields() map[string]node {
	all := map[string]node{}
	for key, member := range n.Members() {
		all[key] = node{member, n.file}
	}
	return all
}

// files follows references within a document and among its files.
type files struct {
	neighbours Neighbours
	roots      map[string]jsonx.Value
	pointers   map[string]jsonschema.Pointers
	size       int
}

// IsJSON tells JSON from YAML.
func IsJSON(raw []byte) bool {
	const enough = 1024
	start := bytes.TrimLeft(raw[:min(len(raw), enough)], " \t\r\n\x00\xef\xbb\xbf\xfe\xff")
	return len(start) > 0 && (start[0] == '{' || start[0] == '/')
}

func (f *files) parse(raw []byte) (jsonx.Value, error) {
	if f.size += len(raw); f.size > MaxBytes {
		return "", ErrTooLarge
	}
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return "", err
	}
	if !IsJSON(text) {
		return f.parseYAML(text)
	}
	v, err := jsonx.Compact(text)
	if err == nil {
		return v, nil
	}
	if text, err = tojson.JSONC(bytes.ReplaceAll(text, []byte("\r"), nil)); err != nil {
		return "", err
	}
	return jsonx.Compact(text)
}

func (f *files) parseYAML(text []byte) (jsonx.Value, error) {
	converted, err := tojson.YAML(text, tojson.Limits{Size: MaxBytes, Memory: maxYAMLMemory})
	f.size += max(0, len(converted)-len(text)) // by its aliases
	return jsonx.Value(converted), err
}

// absolute returns ref, which stands in the file from, as "FILE#POINTER".
func (f *files) absolute(from, ref string) (string, error) {
	name, pointer, _ := strings.Cut(ref, "#")
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	if name == "" {
		return from + "#" + pointer, nil
	}
	name, err := f.neighbours.Locate(from, name)
	if err != nil {
		return "", fmt.Errorf("the reference %q is not followed: %w", excerpt.Of(ref), err)
	}
	return name + "#" + pointer, nil
}

// find returns what an absolute reference leads to.
func (f *files) find(ref string) (node, error) {
	name, pointer, _ := strings.Cut(ref, "#")
	v, err := f.root(name)
	if err != nil {
		return node{}, err
	}
	if v = f.pointers[name].Find(v, pointer); v == "" {
		return node{}, fmt.Errorf("the reference %q leads nowhere", excerpt.Of(ref))
	}
	return node{v, name}, nil
}

func (f *files) root(name string) (jsonx.Value, error) {
	if v, known := f.roots[name]; known {
		return v, nil
	}
	if len(f.roots) >= maxFiles {
		return "", fmt.Errorf("the document has more than the limit of %d files", maxFiles)
	}
	raw, err := f.neighbours.Read(name)
	if err != nil {
		return "", err
	}
	v, err := f.parse(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	f.roots[name], f.pointers[name] = v, jsonschema.Pointers{}
	return v, nil
}

// resolve returns n, or what it refers to.
func (f *files) resolve(n node) (node, error) {
	for range maxHops {
		ref := referenceIn(n.Value)
		if ref == "" {
			return n, nil
		}
		target, err := f.absolute(n.file, ref)
		if err != nil {
			return node{}, err
		}
		if n, err = f.find(target); err != nil {
			return node{}, err
		}
	}
	return node{}, errors.New("its references go round in a circle")
}

// referenceIn returns the $ref of v. Little may stand beside one, so a large object is not searched.
func referenceIn(v jsonx.Value) string {
	const largest = 1 << 10
	if len(v) > largest && !strings.HasPrefix(string(v), `{"$ref"`) {
		return ""
	}
	if ref := v.Get("$ref"); ref.Kind() == jsonx.String {
		return ref.Text()
	}
	return ""
}

// text returns the string at n, which some documents keep in another file.
func (f *files) text(n node) string {
	if n, _ = f.resolve(n); n.Kind() == jsonx.Null || !n.IsScalar() {
		return ""
	}
	return n.Text()
}
