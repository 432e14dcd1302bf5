package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/pages"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

type jsonContext = incur.Context[json.RawMessage]

// command is one operation, ready to be called.
type command struct {
	*mount
	entry  spec.Entry
	change Operation
	op     *spec.Operation
	inputs inputs
	// streamSwitch names the argument that a streaming entry turns on, and streamsText is set if its items are lines of text.
	streamSwitch string
	streamsText  bool
	// plan is nil unless the result is one value. offersAll is set if that may be one page of several.
	plan      *pages.Plan
	offersAll bool
	// asksForText is set for a call that has chosen an answer that is not JSON.
	asksForText bool
	// makesKey is set if a call that gives no idempotency key gets one.
	makesKey bool
	// raw is set for one call of a raw request.
	raw *rawTarget
}

func newCommand(m *mount, e spec.Entry, change Operation) (_ *command, err error) {
	c := &command{mount: m, entry: e, change: change}
	if c.op, err = m.api.Operation(e); err != nil {
		return nil, err
	}
	switch {
	case change.Stream && change.Download:
		return nil, errors.New("set only one of Stream and Download")
	case e.Streaming || change.Stream:
		c.becomeStream()
	case change.Download:
		c.op.Result = spec.Result{Kind: spec.Bytes}
	}
	c.op.Params = slices.DeleteFunc(c.op.Params, c.carriesCredential)
	if err := c.planPages(); err != nil {
		return nil, err
	}
	if err := c.inputs.read(c); err != nil {
		return nil, err
	}
	c.offerToMakeKey()
	return c, c.curate()
}

func (c *command) becomeStream() {
	result := c.op.Result
	c.streamSwitch = "stream"
	if result.StreamType == "" && result.Kind != spec.Stream {
		p, _ := c.endlessSwitch()
		c.streamSwitch, c.streamsText = p.Name, c.announcesText()
	}
	c.op.Result = spec.Result{Kind: spec.Stream, Accept: cmp.Or(result.StreamType, result.Accept), Unchanged: result.Unchanged}
}

func (c *command) definition() incur.Dynamic {
	d := incur.Dynamic{
		Description: c.description(), Effect: c.effect(), DryRun: true, Idempotent: c.isIdempotent(),
		Input: json.RawMessage(c.inputs.schema()), OutputFunc: c.outputSchema, Secrets: c.secretVariables(),
		Examples: c.change.Examples, Table: c.change.Table, Columns: c.change.Columns, Text: c.change.Text, Complete: c.change.Complete,
	}
	d.Annotations = append(d.Annotations, sourceKey.Annotate(c.source), uncutKey.Annotate(c.uncutInput))
	for _, in := range c.inputs.list {
		if in.place == spec.InPath {
			d.Positionals = append(d.Positionals, in.key)
		}
		if in.isFile {
			d.Files = append(d.Files, in.key)
		}
	}
	if _, hasKey := c.keyHeader(); hasKey {
		d.Annotations = append(d.Annotations, onePerRowKey.Annotate(input.OnePerRow(c.keyArgument())))
		if !c.isIdempotent() {
			d.Middleware = append(d.Middleware, c.retryUnderKey)
		}
	}
	if d.Files != nil {
		d.Middleware = append(d.Middleware, endRetries)
	}
	if len(c.inputs.shared) > 0 && c.effect() == incur.Destructive {
		d.Question = c.question
	}
	d.LocalOnly = c.inputs.needsFile()
	switch c.op.Result.Kind {
	case spec.Stream:
		d.Stream = c.stream
	case spec.Bytes:
		d.Download = c.download
	default:
		d.Run = c.run
	}
	return d
}

// description ends with the operation's own names, by which its service's docs know it.
func (c *command) description() string {
	text := cmp.Or(c.change.Description, c.op.Description)
	if first, isSummary := strings.CutPrefix(text, c.entry.Summary); isSummary && (first == "" || first[0] == '.') {
		text = strings.TrimPrefix(first, ".")
	}
	names := c.entry.Method + " " + c.entry.Path
	if c.entry.ID != "" {
		names += " (" + c.entry.ID + ")"
	}
	return strings.TrimSpace(text + "\n\n" + names)
}

func (c *command) effect() incur.Effect {
	switch {
	case c.change.Effect != nil:
		return *c.change.Effect
	case c.entry.Method == http.MethodGet || c.entry.Method == http.MethodHead || c.entry.Method == spec.MethodQuery:
		return incur.ReadOnly
	case c.entry.Method == http.MethodDelete:
		return incur.Destructive
	}
	return incur.Writes
}

func (c *command) isIdempotent() bool {
	return c.effect() == incur.ReadOnly || c.entry.Method == http.MethodPut || c.entry.Method == http.MethodDelete
}

// outputSchema is open if the document's is broken, since the command works without it.
func (c *command) outputSchema() json.RawMessage {
	schema, _ := c.api.Schemas().Expand(c.op.Result.Schema)
	if c.op.Result.Kind == spec.Stream {
		schema = ""
	}
	return json.RawMessage(schema)
}

func (c *command) run(call *jsonContext) (json.RawMessage, error) {
	r, err := c.newRequest(call)
	if err != nil {
		return nil, err
	}
	r.warnOfOwnLimit()
	var data jsonx.Value
	switch {
	case call.DryRun:
		data = r.preview()
	case r.plan != nil:
		data, err = r.list()
	default:
		var a answer
		a, err = r.answer()
		data = a.body
	}
	return json.RawMessage(data), err
}

func (c *command) stream(call *jsonContext, send func(json.RawMessage) error) error {
	r, err := c.newRequest(call)
	if err != nil {
		return err
	}
	if call.DryRun {
		return send(json.RawMessage(r.preview()))
	}
	return r.streamTo(send)
}

func (c *command) download(call *jsonContext, send func(output.Raw) error) error {
	r, err := c.newRequest(call)
	if err != nil {
		return err
	}
	if call.DryRun {
		return send(output.Raw(r.preview() + "\n"))
	}
	return r.copyTo(send)
}
