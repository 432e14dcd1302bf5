package openapi

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// body is a request's body. A large file in it is read only while it is sent.
type body struct {
	contentType string
	chunks      []chunk
	preview     jsonx.Value
}

// newBody returns nil if the request has none.
func (r *request) newBody(values []value) (*body, error) {
	declared := r.op.Body
	if declared == nil {
		return nil, nil
	}
	b := &body{contentType: declared.Types[0]}
	var fields []value
	var whole *value
	for _, v := range values {
		switch v.place {
		case inContentType:
			b.contentType = cmp.Or(scalarText(v.json), b.contentType)
		case inBodyField:
			fields = append(fields, v)
		case inWholeBody:
			whole = &v
		}
	}
	if whole == nil && fields == nil && !declared.Required {
		return nil, nil
	}
	for _, a := range r.inputs.list {
		if a.bodyNeeds && !slices.ContainsFunc(fields, func(v value) bool { return v.key == a.key }) {
			return nil, refuse(value{argument: a}, "is required, since the request has a body")
		}
	}
	b.preview = objectOf(fields)
	if whole != nil {
		b.preview = whole.json
		for name, member := range whole.json.Members() {
			fields = append(fields, value{argument{key: name, name: name, Encoding: declared.Fields[name]}, member})
		}
	}

	for i, v := range fields {
		fields[i] = r.styled(v)
	}

	var err error
	switch declared.Kind {
	case spec.FileBody:
		b.chunks = make([]chunk, 1)
		b.chunks[0], err = fileChunk(r.call.Env, *whole, whole.json.Text())
	case spec.TextBody:
		b.chunks = []chunk{textChunk(scalarText(b.preview))}
	case spec.FormBody:
		var pairs []pair
		for _, v := range fields {
			pairs = append(pairs, v.pairs(escape)...)
		}
		b.chunks = []chunk{textChunk(joinPairs(pairs, "&"))}
	case spec.MultipartBody:
		err = b.writeParts(r.call.Env, fields)
	default:
		err = b.writeJSON(declared, whole)
	}
	return b, err
}

// writeJSON sends text as it is if the type is YAML. Under another type it would be one JSON string, which is no patch.
func (b *body) writeJSON(declared *spec.Body, whole *value) error {
	text := string(b.preview)
	if b.preview.Kind() == jsonx.String && slices.ContainsFunc(declared.Types, isYAMLPatch) {
		if !spec.IsYAMLType(b.contentType) {
			return refuse(*whole, "must be a JSON object or list for "+b.contentType+"; for YAML text, choose a YAML content type")
		}
		text = b.preview.Text()
	}
	b.chunks = []chunk{textChunk(text)}
	return nil
}

func objectOf(fields []value) jsonx.Value {
	var object jsonx.Builder
	for _, v := range fields {
		object.Set(v.name, v.json)
	}
	return object.Object()
}

// writeParts makes the chunks of a multipart body. The writer's errors are those of its buffer, which has none.
func (b *body) writeParts(env incur.Env, fields []value) error {
	var text bytes.Buffer
	w := multipart.NewWriter(&text)
	for _, v := range fields {
		switch {
		case v.json == "null":
		case v.isFile:
			files := pieces(v.json, false, verbatim)
			if v.Style == bracketStyle && v.json.Kind() == jsonx.Array && (len(files) > 1 || !v.takesOneFile) {
				v.name = listName(v.name)
			}
			for _, name := range files {
				file, err := fileChunk(env, v, name)
				if err != nil {
					return err
				}
				beginFile(w, v, name)
				b.chunks = append(b.chunks, textChunk(text.String()), file)
				text.Reset()
			}
		case v.Style != "" || v.json.IsScalar():
			for _, p := range v.pairs(verbatim) {
				writePart(w, p, v.partType())
			}
		default:
			writeStructured(w, v)
		}
	}
	_ = w.Close()
	b.contentType, b.chunks = w.FormDataContentType(), append(b.chunks, textChunk(text.String()))
	return nil
}

// writeStructured writes an object as JSON, and a list as a part for each item.
func writeStructured(w *multipart.Writer, v value) {
	items := slices.Collect(v.json.Items())
	if v.json.Kind() == jsonx.Object {
		items = []jsonx.Value{v.json}
	}
	for _, item := range items {
		if item.IsScalar() {
			writePart(w, pair{v.name, scalarText(item)}, "")
		} else {
			writePart(w, pair{v.name, string(item)}, cmp.Or(v.partType(), spec.JSONType))
		}
	}
}

func writePart(w *multipart.Writer, p pair, contentType string) {
	header := textproto.MIMEHeader{"Content-Disposition": {`form-data; name="` + quoteName(p.key) + `"`}}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	part, _ := w.CreatePart(header)
	_, _ = io.WriteString(part, p.value)
}

func beginFile(w *multipart.Writer, v value, name string) {
	name = filepath.Base(name)
	if name == stdinName {
		name = "stdin"
	}
	_, _ = w.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {`form-data; name="` + quoteName(v.name) + `"; filename="` + quoteName(name) + `"`},
		"Content-Type":        {cmp.Or(v.partType(), mime.TypeByExtension(filepath.Ext(name)), "application/octet-stream")},
	})
}

// partType returns the media type of a's part, if the document names exactly one.
func (a argument) partType() string {
	if strings.ContainsAny(a.ContentType, ",*") {
		return ""
	}
	return a.ContentType
}

// quoteName keeps a name inside its quotes and its line.
func quoteName(name string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A").Replace(name)
}
