package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
)

// successTypes returns the media types of the operation's first success that
// has content, or else of its first success, and that response.
func (d *document) successTypes(p place) (types []string, response node) {
	responses, _ := d.files.resolve(p.own["responses"]) // a call works without them
	for status, member := range responses.Members() {
		if !strings.HasPrefix(status, "2") {
			continue
		}
		n, _ := d.files.resolve(node{member, responses.file})
		if d.isSwagger {
			types = jsonschema.Strings(cmp.Or(p.own["produces"].Value, d.top["produces"].Value))
		}
		for mediaType := range n.Get("content").Members() {
			types = append(types, mediaType)
		}
		if !d.isSwagger && types != nil || n.Get("schema") != "" {
			return types, n
		}
		response = cmp.Or(response, n)
	}
	return types, response
}

// streamSummary ends the summary of a streaming entry.
const streamSummary = ", as a stream"

// streamBeside returns the type of a stream that is offered beside another result, or "".
func streamBeside(types []string) string {
	if !slices.ContainsFunc(types, func(t string) bool { return !IsStreamType(t) }) {
		return ""
	}
	return firstOf(types, IsStreamType)
}

func (d *document) result(p place) Result {
	types, response := d.successTypes(p)
	r := Result{Kind: Value, StreamType: streamBeside(types), Unchanged: d.unchanged(p)}
	if r.StreamType != "" {
		types = slices.DeleteFunc(types, IsStreamType)
	}
	for header := range response.Get("headers").Members() {
		r.HasLink = r.HasLink || strings.EqualFold(header, "Link")
	}
	r.Accept = cmp.Or(firstOf(types, isType(JSONType)), firstOf(types, IsJSONType), strings.Join(types, ", "))
	schema := response.get("schema")
	if !d.isSwagger && len(types) > 0 {
		schema = response.get("content").get(cmp.Or(firstOf(types, isType(Essence(r.Accept))), types[0])).get("schema")
	}
	if schema.Value != "" {
		r.Schema, _ = d.clean(schema, 0) // a result needs none
	}

	switch {
	case p.method == "HEAD":
		r.Schema = ""
	case len(types) == 0:
		if IsBinary(r.Schema) || p.method == "GET" && response.Value == "" && p.own["responses"].Get("302") != "" {
			r.Kind = Bytes
		}
	case IsStreamType(types[0]) || isWatch(p, types):
		r.Kind = Stream
	case isBytesType(types[0]) || slices.ContainsFunc(types, isPictureOrSound):
		r.Kind, r.Accept = Bytes, strings.Join(slices.DeleteFunc(types, IsJSONType), ", ")
	case IsBinary(r.Schema):
		r.Kind = Bytes
	}
	if r.Kind == Bytes || r.Accept != "" && isTextType(r.Accept) && r.Schema.Get("type") != `"string"` {
		r.Schema = ""
	}
	return r
}

// unchanged returns what a write's 304 means, or "". To a read it means that the caller gets no data.
func (d *document) unchanged(p place) string {
	responses, _ := d.files.resolve(p.own["responses"])
	if p.method == "GET" || p.method == "HEAD" || responses.Get("304") == "" {
		return ""
	}
	response, _ := d.files.resolve(responses.get("304"))
	return cmp.Or(summarize(d.files.text(response.get("description"))), "Not Modified")
}

func isBytesType(mediaType string) bool {
	return !IsJSONType(mediaType) && !isTextType(mediaType) && Essence(mediaType) != anyType
}

func isPictureOrSound(mediaType string) bool {
	kind, _, _ := strings.Cut(mediaType, "/")
	return kind == "image" || kind == "audio" || kind == "video"
}

// isWatch reports a watch of Kubernetes, which is endless although its type is that of one value.
func isWatch(p place, types []string) bool {
	return strings.Contains(p.path, "/watch/") && slices.Contains(types, JSONType+";stream=watch")
}

// answersWithList reports whether an operation's result is an array. It reads no more of the schema than that.
func (d *document) answersWithList(number int) bool {
	types, response := d.successTypes(d.places[number])
	schema := response.get("schema")
	if !d.isSwagger && len(types) > 0 {
		schema = response.get("content").get(cmp.Or(firstOf(types, IsJSONType), types[0])).get("schema")
	}
	schema, _ = d.files.resolve(schema)
	return jsonschema.Type(schema.Value) == "array"
}
