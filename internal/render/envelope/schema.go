package envelope

import (
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// member is one key of an object. A key that ends in "?" is optional.
type member struct {
	key    string
	schema jsonx.Value
	help   string
}

const (
	text      = `{"type":"string"}`
	boolean   = `{"type":"boolean"}`
	anyObject = `{"type":"object"}`
	integer   = `{"type":"integer"}`
)

func errorMembers() []member {
	return []member{
		{"code", text, "A stable name, such as VALIDATION_ERROR."},
		{"message", text, ""},
		{"hint?", text, "What to do about it."},
		{"retryable?", boolean, "The same call may succeed later."},
		{"retryAfter?", integer, "The seconds to wait first."},
		{"fieldErrors?", listOf(Ref("FieldError")), ""},
		{"details?", `{"type":"object","additionalProperties":true}`, ""},
	}
}

// BriefSchema admits a success with the given data and any failure, in few
// tokens, because every MCP tool repeats it. It is one object, since clients
// refuse a schema of any other type.
func BriefSchema(data jsonx.Value) jsonx.Value {
	if data.IsEmpty() {
		return anyObject
	}
	return object(member{key: "ok", schema: boolean}, member{key: "data?", schema: data})
}

// The names of the [Components] that responses refer to.
const (
	Failure     = "Failure"
	ErrorRecord = "ErrorRecord"
	doneRecord  = "DoneRecord"
)

// Ref refers to one of the [Components] in an OpenAPI document.
func Ref(name string) jsonx.Value { return jsonx.Value(`{"$ref":"#/components/schemas/` + name + `"}`) }

// SuccessSchema describes the envelope of a success, in an OpenAPI document.
func SuccessSchema(data jsonx.Value) jsonx.Value {
	return object(ok("true"), member{key: "data", schema: data}, meta())
}

// RecordSchema describes any one record of a stream, in an OpenAPI document.
func RecordSchema(item jsonx.Value) jsonx.Value {
	chunk := object(recordOf(chunkType), member{key: "data", schema: item})
	return `{"oneOf":[` + chunk + `,` + Ref(doneRecord) + `,` + Ref(ErrorRecord) + `]}`
}

// Components returns the schemas that an OpenAPI document shares, by name.
// offsetKey is how a caller passes meta.nextOffset back.
func Components(offsetKey string) jsonx.Value {
	failure := member{key: "error", schema: Ref("Error")}
	var all jsonx.Builder
	all.Set(Failure, object(ok("false"), member{"data?", `{}`, "What was done before the failure."}, failure, meta()))
	all.Set(doneRecord, object(recordOf(doneType), ok("true"), meta()))
	all.Set(ErrorRecord, object(recordOf(errorType), ok("false"), failure, meta()))
	all.Set("Error", object(errorMembers()...))
	all.Set("FieldError", object(
		member{key: "path", schema: text}, member{key: "message", schema: text},
		member{key: "expected?", schema: text}, member{key: "received?", schema: text},
	))
	all.Set("Meta", object(
		member{"nextOffset?", integer, "The " + offsetKey + " of the next page."},
		member{"total?", integer, "How many rows matched, before any limit."},
		member{"more?", boolean, "The data is one page of a longer list."},
		member{key: "notice?", schema: text},
		member{key: "warnings?", schema: listOf(text)},
		member{"upstream?", object(
			member{key: "status?", schema: integer}, member{key: "headers?", schema: `{"type":"object","additionalProperties":` + text + `}`},
		), "What the service behind the command has said beside its data."},
		member{key: "cta?", schema: object(member{key: "commands", schema: listOf(Ref("Suggestion"))})},
	))
	all.Set("Suggestion", described("A command line that makes sense next.", object(
		member{key: "command", schema: text}, member{key: "argv", schema: listOf(text)}, member{key: "description?", schema: text},
	)))
	return all.Object()
}

func ok(value jsonx.Value) member {
	return member{key: "ok", schema: `{"type":"boolean","const":` + value + `}`}
}

func recordOf(recordType string) member {
	return member{key: "type", schema: `{"type":"string","const":` + jsonx.Quote(recordType) + `}`}
}

func meta() member { return member{key: "meta?", schema: Ref("Meta")} }

func listOf(item jsonx.Value) jsonx.Value { return `{"type":"array","items":` + item + `}` }

func object(members ...member) jsonx.Value {
	var properties, required jsonx.Builder
	for _, m := range members {
		key, optional := strings.CutSuffix(m.key, "?")
		properties.Set(key, described(m.help, m.schema))
		if !optional {
			required.Add(jsonx.Quote(key))
		}
	}
	schema := `{"type":"object","properties":` + properties.Object() + `}`
	if keys := required.Array(); !keys.IsEmpty() {
		return schema.With("required", keys)
	}
	return schema
}

func described(help string, schema jsonx.Value) jsonx.Value {
	if help == "" {
		return schema
	}
	return schema.With("description", jsonx.Quote(help))
}
