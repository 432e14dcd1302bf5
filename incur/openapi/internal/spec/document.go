package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
)

// document is an OpenAPI or Swagger document as the parts of an API.
type document struct {
	top       map[string]node
	isSwagger bool
	// hasNoSchemes is set if the document says nothing of credentials.
	hasNoSchemes bool
	// unnamed returns the schemes that no operation asks for.
	unnamed func() []Scheme
	places  []place
	byGroup map[string][]Entry

	mu      sync.Mutex
	files   files
	cleaned map[string]jsonx.Value
}

// place is where an operation stands.
type place struct {
	method, path string
	// item and own are the members of the path item and of the operation.
	item, own map[string]node
	fault     error
}

// Read returns the outline of a document or an index. It keeps raw, which must not change.
func Read(raw []byte, neighbours Neighbours) (*API, error) {
	if IsIndex(raw) {
		return readIndex(raw)
	}
	d := &document{
		files:   files{neighbours: neighbours, roots: map[string]jsonx.Value{}, pointers: map[string]jsonschema.Pointers{}},
		cleaned: map[string]jsonx.Value{},
	}
	root, err := d.files.parse(raw)
	if err != nil {
		return nil, err
	}
	top := root.Children()
	d.top, d.files.roots[""], d.files.pointers[""] = map[string]node{}, root, jsonschema.Pointers{"": top}
	for key, member := range top {
		d.top[key] = node{Value: member}
	}
	if err := d.checkVersion(); err != nil {
		return nil, err
	}
	api := &API{parts: d, Schemes: d.schemes()}
	d.unnamed = sync.OnceValue(func() []Scheme { return d.withoutNamed(api.Schemes) })
	all, err := d.outline()
	if err != nil {
		return nil, err
	}
	d.byGroup = map[string][]Entry{}
	for _, e := range all {
		d.byGroup[e.Group] = append(d.byGroup[e.Group], e)
	}
	summaries := d.groupSummaries()
	for _, name := range slices.Sorted(maps.Keys(d.byGroup)) {
		api.Groups = append(api.Groups, Group{name, cmp.Or(summaries[name], FirstNames(d.byGroup[name])), summaries[name] != ""})
	}
	return api, nil
}

func (d *document) entries(group string) []Entry { return slices.Clone(d.byGroup[group]) }

func (d *document) entriesWith(field string) []Entry {
	var found []Entry
	for _, group := range slices.Sorted(maps.Keys(d.byGroup)) {
		for _, e := range d.byGroup[group] {
			if e.ID == field || e.Path == field || e.Name == field {
				found = append(found, e)
			}
		}
	}
	return found
}

func (d *document) checkVersion() error {
	version := cmp.Or(d.top["openapi"].Value, d.top["swagger"].Value).Text()
	switch major, _, _ := strings.Cut(version, "."); {
	case version == "":
		return errors.New(`it has neither "openapi" nor "swagger" at its top, so it is no OpenAPI document`)
	case major != "2" && major != "3":
		return fmt.Errorf("its version is %q; OpenAPI 3 and Swagger 2 are read", excerpt.Of(version))
	default:
		d.isSwagger = major == "2"
		return nil
	}
}

func (d *document) outline() ([]Entry, error) {
	paths, err := d.files.resolve(d.top["paths"])
	if err != nil {
		return nil, fmt.Errorf("paths: %w", err)
	}
	for path, member := range paths.Members() {
		if !strings.HasPrefix(path, "x-") {
			d.addPlaces(path, node{member, paths.file})
		}
	}
	if len(d.places) == 0 {
		return nil, errors.New(`it has no operations under "paths"`)
	}

	entries := make([]Entry, 0, len(d.places))
	for number, p := range d.places {
		e := Entry{ID: oneLine(d.files.text(p.own["operationId"])), Method: p.method, Path: oneLine(p.path), Summary: d.summary(p), Number: number}
		e.Group = groupName(jsonschema.Strings(p.own["tags"].Value), p.path)
		entries = append(entries, e)
		if types, _ := d.successTypes(p); p.fault == nil && streamBeside(types) != "" {
			e.Streaming, e.Summary = true, e.Summary+", as a stream"
			entries = append(entries, e)
		}
	}
	nameCommands(entries)
	freeIDs(entries)
	return entries, nil
}

func (d *document) addPlaces(path string, item node) {
	item, err := d.files.resolve(item)
	if err == nil && item.Kind() != jsonx.Object && item.Kind() != jsonx.Null {
		err = errors.New("it is not an object")
	}
	if err != nil {
		d.places = append(d.places, place{path: path, fault: err})
		return
	}
	members := item.fields()
	for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options", "trace"} {
		own, found := members[method]
		if !found {
			continue
		}
		own, err := d.files.resolve(own)
		if err == nil && own.Kind() != jsonx.Object {
			err = errors.New("it is not an object")
		}
		d.places = append(d.places, place{strings.ToUpper(method), path, members, own.fields(), err})
	}
}

func (d *document) summary(p place) string {
	summary := summarize(cmp.Or(d.files.text(p.own["summary"]), d.files.text(p.own["description"]), d.files.text(p.item["summary"])))
	summary = cmp.Or(summary, oneLine(p.method+" "+p.path))
	if p.own["deprecated"].Value == "true" {
		summary += " (deprecated)"
	}
	return summary
}

func (d *document) groupSummaries() map[string]string {
	summaries := map[string]string{}
	for tag := range d.top["tags"].Items() {
		if summary := summarize(d.files.text(node{Value: tag.Get("description")})); summary != "" {
			summaries[names.Slug(tag.Get("name").Text())] = summary
		}
	}
	return summaries
}

func (d *document) operation(number int) (*Operation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.places[number]
	if p.fault != nil {
		return nil, p.fault
	}
	op := &Operation{
		Description: Plain(d.files.text(p.own["description"])),
		Server:      d.server(p), Result: d.result(p),
	}
	err := d.readInput(p, op)
	op.Security = d.security(p, op.Params)
	return op, err
}

func (d *document) server(p place) string {
	if d.isSwagger {
		base, host := d.top["basePath"].Text(), d.top["host"].Text()
		schemes := slices.Collect(cmp.Or(p.own["schemes"].Value, d.top["schemes"].Value).Items())
		switch {
		case host == "":
			return cmp.Or(base, "/")
		case len(schemes) == 0:
			return "//" + host + base
		case !slices.Contains(schemes, `"https"`) && slices.Contains(schemes, `"http"`):
			return "http://" + host + base
		}
		return "https://" + host + base
	}
	for _, servers := range []node{p.own["servers"], p.item["servers"], d.top["servers"]} {
		for server := range servers.Items() {
			address := server.Get("url").Text()
			for name, variable := range server.Get("variables").Members() {
				address = strings.ReplaceAll(address, "{"+name+"}", variable.Get("default").Text())
			}
			return address
		}
	}
	return "/"
}
