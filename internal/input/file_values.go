package input

import (
	"encoding/base64"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// This file says what a file's content is to a field. The command line alone opens files; the binder never does.

// FileWord is a word of a command line that ends in a file's path.
type FileWord struct{ Lead, Path string }

// TakesJSON reports whether a word of f may be JSON, and cannot be just any text.
func (f *Field) TakesJSON() bool {
	t := f.Type
	if t.Kind == List {
		t = t.Elem
	}
	switch {
	case t.IsScalar():
		return f.Type.Kind == List && !t.isText()
	case t.IsUnion():
		return (t.admits("{}") || t.admits("[]") || f.Type.Kind == List) && !readKeywords(t.schema).takesAnyText()
	}
	return !t.isOpenItem
}

// TakesText reports whether a file's text can be the value of f, or an item of it.
func (f *Field) TakesText() bool {
	t := f.textType()
	return !f.Path && (t.IsScalar() && t.isText() || t.Kind == Any && t.admits(`""`))
}

func (f *Field) textType() *Type {
	if f.Type.Kind == List {
		return f.Type.Elem
	}
	return f.Type
}

// FromFile returns a file's content as the JSON for a field that takes text, or for an item of it.
func (f *Field) FromFile(content []byte) (jsonx.Value, error) {
	t := f.textType()
	if t.Kind == Bytes || t.isFromSchema() && readKeywords(t.schema).isBase64() {
		return jsonx.Quote(base64.StdEncoding.EncodeToString(content)), nil
	}
	text, _, err := textfile.Decode(content)
	return jsonx.Quote(f.tidy(t, string(text))), err
}

func (k *keywords) isBase64() bool {
	return k.value["format"] == `"byte"` || k.value["contentEncoding"] == `"base64"`
}
