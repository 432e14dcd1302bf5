package spec

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// The media types that are told apart by name.
const (
	JSONType      = "application/json"
	EventsType    = "text/event-stream"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	bytesType     = "application/octet-stream"
	anyType       = "*/*"
)

// Essence returns a media type in lower case, without its parameters.
func Essence(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// IsJSONType reports whether the media type holds one JSON value.
func IsJSONType(mediaType string) bool {
	essence := Essence(mediaType)
	return strings.HasSuffix(essence, "/json") || strings.HasSuffix(essence, "+json") && !IsStreamType(essence)
}

// IsStreamType reports whether the media type holds a sequence of values.
func IsStreamType(mediaType string) bool {
	return slices.Contains([]string{
		EventsType, "application/x-ndjson", "application/ndjson", "application/jsonl", "application/jsonlines",
		"application/x-jsonlines", "application/json-seq", "application/stream+json",
	}, Essence(mediaType))
}

func isTextType(mediaType string) bool {
	essence := Essence(mediaType)
	isMarkup := strings.HasSuffix(essence, "xml") || strings.HasSuffix(essence, "yaml") || essence == "application/sdp"
	return (strings.HasPrefix(essence, "text/") || isMarkup && strings.HasPrefix(essence, "application/")) && essence != EventsType
}

// firstOf returns the first of types that accept takes, or "".
func firstOf(types []string, accept func(string) bool) string {
	if i := slices.IndexFunc(types, accept); i >= 0 {
		return types[i]
	}
	return ""
}

func isType(essence string) func(string) bool {
	return func(mediaType string) bool { return Essence(mediaType) == essence }
}

// IsBinary reports whether a cleaned schema describes the content of a file.
func IsBinary(schema jsonx.Value) bool { return schema.Get("format") == `"binary"` }

// IsYAMLType reports whether the media type holds YAML.
func IsYAMLType(mediaType string) bool { return strings.HasSuffix(Essence(mediaType), "yaml") }

// answerTypes returns the types that a success can be asked for in, or none if there is no choice.
// GitHub names most of its own only in the operation's description.
func answerTypes(listed []string, description string) []string {
	const vendor = "application/vnd."
	types := slices.DeleteFunc(slices.Clone(listed), func(t string) bool {
		return IsStreamType(t) || strings.Contains(t, "*") || strings.Contains(t, "stream=") || t == "text/json"
	})
	for quoted := range strings.SplitSeq(description, "`") {
		if len(listed) > 0 && strings.HasPrefix(quoted, vendor) && !strings.ContainsAny(quoted, " \n*[{<") {
			types = append(types, quoted)
		}
	}
	if types = jsonschema.Distinct(types); len(types) < 2 {
		return nil
	}
	return types
}
