package httpapi

import (
	"strconv"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render/envelope"
)

// endpoint is a command and its schemas, to be described as OpenAPI operations.
type endpoint struct {
	incur.CommandInfo
	input, output jsonx.Value
}

func (e endpoint) operation(id string, arguments []jsonx.Value, body jsonx.Value) jsonx.Value {
	var parameters jsonx.Builder
	for _, p := range arguments {
		parameters.Add(p)
	}
	parameters.Add(`{"$ref":"#/components/parameters/filter"}`)
	if e.Effect == incur.ReadOnly && !e.Streams {
		parameters.Add(`{"$ref":"#/components/parameters/tokenLimit"}`)
		parameters.Add(`{"$ref":"#/components/parameters/tokenOffset"}`)
	}
	var tags jsonx.Value
	if len(e.Path) > 1 {
		tags = "[" + text(e.Path[0]) + "]"
	}
	return object(
		member{"operationId", text(id)}, member{"summary", text(e.Summary)}, member{"description", text(e.Description)},
		member{"tags", tags}, member{"x-effect", text(e.Effect.String())},
		member{"parameters", parameters.Array()}, member{"requestBody", body}, member{"responses", e.responses()},
	)
}

func (e endpoint) requestBody() jsonx.Value {
	return object(member{"required", boolean(e.input.Get("required").Len() > 0)}, member{"content", object(media(jsonType, e.input))})
}

func (e endpoint) queryParameters() []jsonx.Value {
	var parameters []jsonx.Value
	for key, schema := range e.input.Get("properties").Members() {
		if isReserved(key) {
			continue
		}
		if key == view.Key && schema.Get("description").Text() == view.KeyHelp {
			parameters = append(parameters, `{"$ref":"#/components/parameters/view"}`)
			continue
		}
		value := member{"content", object(media(jsonType, schema))}
		if isScalar(schema) || schema.Get("type") == `"array"` && isScalar(schema.Get("items")) {
			value = member{"schema", schema} // a list repeats its key, which is OpenAPI's default
		}
		parameters = append(parameters, object(
			member{"name", text(key)}, member{"in", `"query"`}, member{"description", schema.Get("description")},
			member{"required", boolean(contains(e.input.Get("required"), key))}, member{"deprecated", schema.Get("deprecated")}, value,
		))
	}
	return parameters
}

// isScalar reports whether a query gives the schema's values as plain text, rather than as JSON.
func isScalar(schema jsonx.Value) bool {
	types := schema.Get("type")
	if types.Kind() == jsonx.String {
		types = "[" + types + "]"
	}
	return types != "" && !contains(types, "object") && !contains(types, "array")
}

func (e endpoint) responses() jsonx.Value {
	failure := envelope.Ref(envelope.Failure)
	const failed = "The call was refused or failed; error.code says why."
	if !e.Streams {
		return object(outcome("200", "The result.", media(jsonType, envelope.SuccessSchema(e.output))), outcome("default", failed, media(jsonType, failure)))
	}
	return object(
		outcome("200", "One record a line: a chunk for each item, then done or error. The schema describes one line.", media(ndjsonType, envelope.RecordSchema(e.output))),
		outcome("default", failed, media(jsonType, failure), media(ndjsonType, envelope.Ref(envelope.ErrorRecord))),
	)
}

func outcome(status, description string, content ...member) member {
	return member{status, object(member{"description", text(description)}, member{"content", object(content...)})}
}

func media(contentType string, schema jsonx.Value) member {
	return member{contentType, object(member{"schema", schema})}
}

func boolean(b bool) jsonx.Value { return jsonx.Value(strconv.FormatBool(b)) }
