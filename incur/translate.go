package incur

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/output"
)

// Translate returns the path, input, filter and paging of the request that makes the same call as a suggested command line.
//
// It reports false if a server's caller cannot make that call, as when the command
// is not offered, or the line names a file or sets a local flag.
func (l *Listing) Translate(next output.Suggestion) (Request, bool) {
	t, a := &l.tree, l.tree.app
	if len(next.Argv) < len(a.calledAs) {
		return Request{}, false
	}
	args := next.Argv[len(a.calledAs):]
	to := t.route(args)
	if to.err != nil || to.lost || to.help {
		return Request{}, false
	}
	command, err := t.servableCommand(to.node.path())
	if err != nil {
		return Request{}, false
	}
	s, err := command.spec()
	if err != nil {
		return Request{}, false
	}
	line := argv.Scan(args, argv.Grammar{Names: to.names, Own: s.args.Fields, Shared: a.sharedFlags(command)})
	values, flags := line.Values, a.flags()
	read := input.Reader{Values: values}
	r := Request{
		Path: command.path(), FilterOutput: read.String(flags.filterOutput),
		TokenLimit: read.Int(flags.tokenLimit), TokenOffset: read.Int(flags.tokenOffset),
	}
	object := jsonx.Value("{}")
	if text := read.String(flags.inputJSON); text != "" {
		object, err = jsonx.Parse([]byte(text))
	}
	if err != nil || object.Kind() != jsonx.Object || len(line.Problems)+len(read.Problems) > 0 || !areLiteral(values) {
		return Request{}, false
	}
	for _, f := range []*input.Field{flags.filterOutput, flags.tokenLimit, flags.tokenOffset, flags.inputJSON, flags.json, flags.format, flags.quiet} {
		delete(values, f) // It has been read, or says only how the result is written.
	}
	maps.DeleteFunc(values, t.process.wasLaunchedWith)

	object = takeInto(object, values, servedFields(a, s, t.process).all)
	asked := object.Get(view.Key)
	if asked.Kind() != jsonx.Object {
		asked = "{}"
	}
	if changed := takeInto(asked, values, a.viewKeys()); changed != asked {
		if hasViewKey(s.fields) {
			return Request{}, false
		}
		object = object.With(view.Key, changed)
	}
	r.Input = json.RawMessage(object)
	return r, len(values) == 0
}

// areLiteral reports whether each value is whole and valid as it stands, so that it needs no file.
func areLiteral(values input.Values) bool {
	for f, raw := range values {
		if raw.Parts != nil || len(input.Check(f, raw, input.Host{})) > 0 {
			return false
		}
	}
	return true
}

// takeInto moves the values of those fields that have a key into object.
func takeInto(object jsonx.Value, values input.Values, fields []*input.Field) jsonx.Value {
	for _, f := range fields {
		if raw, given := values[f]; given && f.InJSON() {
			object = object.With(f.Key, f.JSON(raw))
			delete(values, f)
		}
	}
	return object
}

// wasLaunchedWith reports whether the server's own command line gives f that value, so that no call need repeat it.
func (p Process) wasLaunchedWith(f *input.Field, raw input.Raw) bool {
	launched, given := p.launch[f]
	return given && slices.Equal(f.Words(launched, keepPath), f.Words(raw, keepPath))
}
