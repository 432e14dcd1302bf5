package openapi

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/pages"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// A raw request is an operation that is made up for each call, so that it is sent and answered like any other.

const (
	pathKey  = "path"
	queryKey = "query"
	bodyKey  = "body"
	fileKey  = "file"
	typeKey  = "contentType"
)

// rawGroup returns the group of [Options.RawRequests], under a name that the API has never used, or nothing.
func (m *mount) rawGroup() []incur.Definition {
	if !m.opts.RawRequests {
		return nil
	}
	name := spec.RawName(m.api.Names().Retired, m.hasName)
	if name == "" {
		return nil
	}
	return []incur.Definition{incur.Lazy{
		Name: name, Summary: "Send a request that no command covers", LocalOnly: true,
		Load: func(context.Context, incur.Env) (defs []incur.Definition, _ error) {
			access := m.api.Access()
			for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
				defs = append(defs, m.rawCommand(method, access).rawDefinition())
			}
			return slices.Insert(defs, 1, incur.Definition(m.rawStream(access).rawDefinition())), nil
		},
	}}
}

// hasName reports whether word leads to something of the API's, directly under the mount.
func (m *mount) hasName(word string) bool {
	isCommand := slices.ContainsFunc(m.layout.members(m.layout.groups[""]), func(e spec.Entry) bool { return e.Name == word })
	return isCommand || m.layout.groups[word] != nil || m.layout.pathOf(word) != nil
}

func (m *mount) rawCommand(method string, access spec.Access) *command {
	c := &command{
		mount: m, entry: spec.Entry{Name: strings.ToLower(method), Method: method, Path: "/{path}", Summary: "Send a " + method + " request to a path"},
		op: &spec.Operation{Server: access.Server, Security: access.Security, Result: spec.Result{Kind: spec.Value, Accept: spec.JSONType}},
	}
	add := func(key, place string, schema jsonx.Value, help string) {
		c.inputs.add(argument{name: key, place: place, schema: withNote(schema, help), required: key == pathKey, isFile: key == fileKey})
	}
	const text = `{"type":"string"}`
	add(pathKey, spec.InPath, text, "The path below the service's address, with any query.")
	const query jsonx.Value = `{"type":"object","additionalProperties":{"type":"array","items":` + text + `}}`
	add(queryKey, spec.InQuery, query.With(input.UnsplitKeyword, "true"), "A parameter of the query, which may repeat.")
	if method != http.MethodGet {
		c.op.Body = spec.BodyOfType(spec.JSONType)
		add(bodyKey, inWholeBody, "{}", "The body: JSON, @file, or one field at a time as --body.NAME.")
		add(fileKey, inWholeBody, text, "A file to send unchanged as the body, or - for stdin.")
		add(typeKey, inContentType, `{"type":"string","default":"application/json"}`, "The body's media type.")
	}
	add("accept", inAccept, `{"type":"string","default":"application/json"}`, "The answer's media type.")
	if method == http.MethodGet {
		add(allKey, inPager, `{"type":"boolean"}`, "Fetch every page, and return one list.")
	}
	return c
}

const rawStreamName = "get-stream"

// rawStream is the GET that gives its answer as it comes.
func (m *mount) rawStream(access spec.Access) *command {
	c := m.rawCommand(http.MethodGet, access)
	c.entry.Name, c.entry.Summary = rawStreamName, c.entry.Summary+", and give each item as it comes"
	c.op.Result.Kind, c.streamsText = spec.Stream, true
	c.inputs.list = slices.DeleteFunc(c.inputs.list, func(a argument) bool { return a.place == inPager })
	return c
}

func (c *command) rawDefinition() incur.Dynamic {
	d := c.definition()
	d.Name, d.Summary = c.entry.Name, c.entry.Summary
	d.LocalOnly = true // It stays so if an author's group of the same name takes it in.
	d.Description = "It goes to the service's address with your credentials. The API's document does not check it."
	if c.op.Result.Kind == spec.Stream {
		d.Examples = []incur.Example{{Args: []string{"/items", "--query", "watch=true"}}}
		d.Stream = func(call *jsonContext, send func(json.RawMessage) error) error {
			made, err := c.madeUpFor(call)
			if err != nil {
				return err
			}
			return made.stream(call, send)
		}
		return d
	}
	d.Run = func(call *jsonContext) (json.RawMessage, error) {
		made, err := c.madeUpFor(call)
		if err != nil {
			return nil, err
		}
		return made.run(call)
	}
	switch c.entry.Method {
	case http.MethodGet:
		d.Examples = []incur.Example{{Args: []string{"/items", "--query", "state=open", "--all"}}}
	case http.MethodDelete:
		d.Examples = []incur.Example{{Args: []string{"/items/7", "--dry-run"}}}
	default:
		d.Examples = []incur.Example{{Args: []string{"/items", "--body.name", "demo", "--body.size", "2", "--dry-run"}}}
	}
	return d
}

// madeUpFor returns a copy of the raw command c whose operation is the one that call describes.
func (c *command) madeUpFor(call *jsonContext) (_ *command, err error) {
	made, op := *c, *c.op
	made.op = &op
	given := map[string]value{}
	for _, v := range c.inputs.values(jsonx.Value(call.Args)) {
		given[v.key] = v
	}
	base, err := c.baseURL(call.Call)
	if err != nil {
		return nil, err
	}
	if made.raw, err = newRawTarget(base, given[pathKey], given[queryKey].json); err != nil {
		return nil, err
	}
	if op.Body, err = rawBody(given); err != nil {
		return nil, err
	}
	if accept := given["accept"]; hasControl(accept.json.Text()) {
		return nil, refuse(accept, "must be a media type")
	}
	made.borrowFromDocument(call.Call)
	query := made.raw.url.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		made.addRawParam(name, schemaOfText(query.Get(name)))
	}
	return &made, made.planPages()
}

// rawBody describes the body that the caller has given, and is nil for none.
func rawBody(given map[string]value) (*spec.Body, error) {
	whole, hasBody := given[bodyKey]
	file, hasFile := given[fileKey]
	chosen := given[typeKey]
	body := spec.BodyOfType(cmp.Or(scalarText(chosen.json), spec.JSONType))
	isText := whole.json.Kind() == jsonx.String
	switch {
	case hasBody && hasFile:
		return nil, refuse(file, "cannot go with body, since a request has only one")
	case file.json == "null":
		return nil, refuse(file, "must name a file")
	case hasControl(body.Types[0]):
		return nil, refuse(chosen, "must be a media type")
	case hasFile:
		body.Kind = spec.FileBody
	case !hasBody:
		return nil, nil
	case isText && body.Kind == spec.JSONBody:
		return nil, refuse(whole, "must be JSON that is no bare text; to send text, choose another content type or send a file")
	case isText:
		body.Kind = spec.TextBody
	case body.Kind == spec.FormBody || body.Kind == spec.MultipartBody:
		if whole.json.Kind() != jsonx.Object {
			return nil, refuse(whole, "must be an object, whose members become the form's fields")
		}
	}
	return body, nil
}

// borrowFromDocument takes what is known of the paging, the credentials and the passwords, if an operation has
// the request's method and path. No schema checks the request, since it may be raw because that is wrong.
func (c *command) borrowFromDocument(call *incur.Call) {
	e, found := c.raw.entryIn(c.api, c.entry.Method)
	var described *spec.Operation
	if found {
		described, _ = c.api.Operation(e) // A broken one is as good as none.
	}
	if described == nil {
		stated := c.opts.Paging
		c.addRawParam(stated.Cursor, `{"type":"string"}`)
		for _, name := range []string{stated.Page, stated.Offset, stated.Size} {
			c.addRawParam(name, `{"type":"integer"}`)
		}
		return
	}
	c.op.Security = slices.Concat(described.Security, c.op.Security)
	c.hidePasswords(call, described)
	if c.entry.Method != http.MethodGet {
		return
	}
	c.op.Params, c.op.Result.HasLink, c.raw.described = described.Params, described.Result.HasLink, described.Result
	if change := c.layout.changes[e.Number]; described.Result.Kind == spec.Value && c.op.Result.Kind == spec.Value {
		c.change.Paging, c.change.NextPage = change.Paging, change.NextPage
	}
}

// hidePasswords keeps the values that described calls passwords out of a raw request's dry run and errors.
func (c *command) hidePasswords(call *incur.Call, described *spec.Operation) {
	schemas := c.api.Schemas() // A schema that is broken marks no password.
	if i := slices.IndexFunc(c.inputs.list, func(a argument) bool { return a.key == bodyKey }); i >= 0 && described.Body != nil {
		c.inputs.list = slices.Clone(c.inputs.list)
		c.inputs.list[i].schema, _ = schemas.Expand(described.Body.Schema)
	}
	query := c.raw.url.Query()
	for _, p := range described.Params {
		if p.In != spec.InQuery || !query.Has(p.Name) {
			continue
		}
		schema, _ := schemas.Expand(p.Schema)
		given := jsonx.Quote(query.Get(p.Name))
		if shown := withoutPasswords(call.Env, schema, given); call.DryRun && shown != given {
			c.raw.setParam(p.Name, "["+shown+"]")
		}
	}
}

// addRawParam lets the paging know of a parameter of the query. It is no argument.
func (c *command) addRawParam(name string, schema jsonx.Value) {
	isKnown := slices.ContainsFunc(c.op.Params, func(p spec.Param) bool { return p.In == spec.InQuery && p.Name == name })
	if name != "" && !isKnown && c.entry.Method == http.MethodGet {
		c.op.Params = append(slices.Clip(c.op.Params), spec.Param{Name: name, In: spec.InQuery, Schema: schema})
	}
}

func schemaOfText(text string) jsonx.Value {
	if _, err := strconv.Atoi(text); err == nil {
		return `{"type":"integer"}`
	}
	if text == "true" || text == "false" {
		return `{"type":"boolean"}`
	}
	return `{"type":"string"}`
}

// rawDifference returns the --query that leads to another page. If none can, that is --all.
func (r *request) rawDifference(to pages.Request) map[string]string {
	everything := map[string]string{allKey: "true"}
	after, err := url.ParseQuery(to.URL.RawQuery)
	if err != nil || to.URL.Path != r.url.Path {
		return everything
	}
	for name, values := range r.raw.fixedQuery {
		if !after.Has(name) {
			return everything
		}
		if slices.Equal(values, after[name]) {
			delete(after, name)
		}
	}
	query, _ := jsonx.Marshal(after) // It holds only strings.
	return map[string]string{queryKey: string(query)}
}
