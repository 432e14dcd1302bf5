package spec

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// MayBeEndlessSwitch reports a parameter whose schema is worth reading for [IsEndlessSwitch].
func MayBeEndlessSwitch(method, in, name string) bool {
	return method == "GET" && in == InQuery && (name == "watch" || name == "follow" || name == "stream")
}

// IsEndlessSwitch reports whether such a parameter asks for an answer without an end.
// A stream that must be asked for is mostly an export, which ends.
func IsEndlessSwitch(name string, schema jsonx.Value) bool {
	return jsonschema.Type(schema) == "boolean" && (name != "stream" || schema.Get("default") == "true")
}

// endlessStreams returns a streaming entry for each operation that has such a switch and no other way to stream.
func (d *document) endlessStreams(entries []Entry) (streams []Entry) {
	for _, e := range entries {
		if d.needsEndlessStream(d.places[e.Number]) {
			e.Name, e.Streaming, e.Summary = e.Name+"-stream", true, e.Summary+streamSummary
			streams = append(streams, e)
		}
	}
	return streams
}

func (d *document) needsEndlessStream(p place) bool {
	if p.method != "GET" || p.fault != nil || !d.hasEndlessSwitch(p) {
		return false
	}
	types, _ := d.successTypes(p)
	passesOnAsItComes := slices.ContainsFunc(types, IsStreamType) || isWatch(p, types) || len(types) > 0 && isBytesType(types[0])
	return !passesOnAsItComes
}

// hasEndlessSwitch passes over what is broken, which a call of the operation reports.
func (d *document) hasEndlessSwitch(p place) bool {
	for _, list := range []node{p.item["parameters"], p.own["parameters"]} {
		list, _ = d.files.resolve(list)
		for item := range list.Items() {
			n, _ := d.files.resolve(node{item, list.file})
			name := n.Get("name").Text()
			if !MayBeEndlessSwitch(p.method, InQuery, name) || n.Get("in").Text() != InQuery {
				continue
			}
			if !d.isSwagger {
				n, _ = d.files.resolve(n.get("schema"))
			}
			if IsEndlessSwitch(name, jsonschema.NotNull(n.Value)) {
				return true
			}
		}
	}
	return false
}
