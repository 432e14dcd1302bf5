package spec

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// MayBeEndlessSwitch reports a parameter of a GET whose schema is worth reading for [IsEndlessSwitch].
func MayBeEndlessSwitch(in, name string) bool {
	return in == InQuery && (name == "watch" || name == "follow" || name == "stream")
}

// IsEndlessSwitch reports whether such a parameter asks for an answer without an end.
// A stream that must be asked for is mostly an export, which ends.
func IsEndlessSwitch(name string, schema jsonx.Value) bool {
	return jsonschema.Type(jsonschema.NotNull(schema)) == "boolean" && (name != "stream" || schema.Get("default") == "true")
}

// endlessStreams returns a streaming entry for each operation that has such a switch and no other way to stream.
func (d *document) endlessStreams(entries []Entry) (streams []Entry) {
	isSwitch := map[node]bool{} // Hundreds of operations may share each parameter.
	for _, e := range entries {
		p := d.places[e.Number]
		if p.method == "GET" && d.hasEndlessSwitch(p, isSwitch) && !d.answersAsItComes(p) {
			e.Name, e.Streaming, e.Summary = e.Name+"-stream", true, e.Summary+streamSummary
			streams = append(streams, e)
		}
	}
	return streams
}

func (d *document) answersAsItComes(p place) bool {
	types, _ := d.successTypes(p)
	return slices.ContainsFunc(types, IsStreamType) || isWatch(p, types) || len(types) > 0 && isBytesType(types[0])
}

// hasEndlessSwitch passes over what is broken, which a call of the operation reports.
func (d *document) hasEndlessSwitch(p place, isSwitch map[node]bool) bool {
	for _, list := range []node{p.item["parameters"], p.own["parameters"]} {
		list, _ = d.files.resolve(list)
		for item := range list.Items() {
			param := node{item, list.file}
			if _, isKnown := isSwitch[param]; !isKnown {
				isSwitch[param] = d.isEndlessSwitch(param)
			}
			if isSwitch[param] {
				return true
			}
		}
	}
	return false
}

func (d *document) isEndlessSwitch(param node) bool {
	param, _ = d.files.resolve(param)
	name := param.Get("name").Text()
	if !MayBeEndlessSwitch(param.Get("in").Text(), name) {
		return false
	}
	schema := param
	if !d.isSwagger {
		schema, _ = d.files.resolve(param.get("schema"))
	}
	return IsEndlessSwitch(name, schema.Value)
}
