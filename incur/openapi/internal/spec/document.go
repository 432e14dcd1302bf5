package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// document is an OpenAPI or Swagger document as the parts of an API.
type document struct {
	top       map[string]node
	isSwagger bool
	// hasAnyMethod is set from OpenAPI 3.2 on, where a path can have more than the eight usual methods.
	hasAnyMethod bool
	// hasNoSchemes is set if the document says nothing of credentials.
	hasNoSchemes bool
	// unnamed returns the schemes that no operation asks for.
	unnamed func() []Scheme
	places  []place
	byGroup map[string][]Entry
	named   Names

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

// Reader says how a document is read. None of it applies to an index.
type Reader struct {
	// Naming defaults to that of Previous, and else to ByTag.
	Naming Naming
	// Previous is an earlier version of the API, whose names are kept.
	Previous *API
	// Edit changes the document's own file.
	Edit func(json.RawMessage) (json.RawMessage, error)
}

// Read is [Reader.Read] with the defaults.
func Read(raw []byte, neighbours Neighbours) (*API, error) { return Reader{}.Read(raw, neighbours) }

// Read returns the outline of a document or an index. It keeps raw, which must not change.
func (r Reader) Read(raw []byte, neighbours Neighbours) (*API, error) {
	if IsIndex(raw) {
		return readIndex(raw)
	}
	d := &document{
		files:   files{neighbours: neighbours, roots: map[string]jsonx.Value{}, pointers: map[string]jsonschema.Pointers{}},
		cleaned: map[string]jsonx.Value{},
	}
	root, err := d.files.parse(raw)
	if err == nil && r.Edit != nil {
		if raw, err = r.Edit(json.RawMessage(root)); err == nil {
			root, err = jsonx.Compact(raw)
		}
	}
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
	api.Title, api.Summary = oneLine(Plain(d.top["info"].Get("title").Text())), summarize(d.top["info"].Get("summary").Text())
	d.unnamed = sync.OnceValue(func() []Scheme { return d.withoutNamed(api.Schemes) })
	if r.Previous != nil {
		r.Naming = cmp.Or(r.Naming, r.Previous.Names().Naming)
	}
	d.named.Naming = cmp.Or(r.Naming, ByTag)
	all, err := d.outline()
	if err != nil {
		return nil, err
	}
	d.named.Retired, api.Changes = keepNames(all, r.Previous, d.named.Naming)
	d.byGroup = map[string][]Entry{}
	for _, e := range all {
		d.byGroup[e.Group] = append(d.byGroup[e.Group], e)
		for parent, _ := SplitLast(e.Group); parent != "" && d.byGroup[parent] == nil; parent, _ = SplitLast(parent) {
			d.byGroup[parent] = []Entry{}
		}
	}
	summaries := d.groupSummaries()
	for _, name := range slices.Sorted(maps.Keys(d.byGroup)) {
		api.Groups = append(api.Groups, Group{name, cmp.Or(summaries[name], FirstNames(d.byGroup[name])), summaries[name] != ""})
	}
	return api, nil
}

func (d *document) names() Names { return d.named }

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
	major, minor, _ := strings.Cut(version+".", ".")
	switch {
	case version == "":
		return errors.New(`it has neither "openapi" nor "swagger" at its top, so it is no OpenAPI document`)
	case major != "2" && major != "3":
		return fmt.Errorf("its version is %q; OpenAPI 3 and Swagger 2 are read", excerpt.Of(version))
	default:
		d.isSwagger, d.hasAnyMethod = major == "2", major == "3" && minor >= "2"
		return nil
	}
}

func (d *document) outline() ([]Entry, error) {
	paths, err := d.files.resolve(d.top["paths"])
	if err != nil {
		return nil, fmt.Errorf("paths: %w", err)
	}
	var unusual []place
	for path, member := range paths.Members() {
		if !strings.HasPrefix(path, "x-") {
			unusual = append(unusual, d.addPlaces(path, node{member, paths.file})...)
		}
	}
	usual := len(d.places)
	if d.places = append(d.places, unusual...); len(d.places) == 0 {
		return nil, errors.New(`it has no operations under "paths"`)
	}

	if d.named.Naming == ByResource { // It has no released names to spare.
		usual, unusual = len(d.places), nil
	}
	entries := d.namedEntries(usual)
	if unusual != nil {
		entries = joinNamed(entries, d.namedEntries(len(d.places))[len(entries):])
	}
	entries = joinNamed(entries, d.endlessStreams(entries))
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Number - b.Number })
	return entries, nil
}

// joinNamed adds entries that earlier releases lacked, which take no name from the others and change none.
func joinNamed(entries, added []Entry) []Entry {
	taken := map[[2]string]bool{}
	for _, e := range entries {
		taken[[2]string{e.Group, e.Name}] = true
	}
	for _, e := range added {
		for n, name := 2, e.Name; taken[[2]string{e.Group, e.Name}]; n++ {
			e.Name = name + "-" + strconv.Itoa(n)
		}
		taken[[2]string{e.Group, e.Name}] = true
		entries = append(entries, e)
	}
	return entries
}

// namedEntries names the first count places as if there were no others.
func (d *document) namedEntries(count int) []Entry {
	entries := make([]Entry, 0, count)
	for number, p := range d.places[:count] {
		e := Entry{ID: oneLine(d.files.text(p.own["operationId"])), Method: p.method, Path: oneLine(p.path), Summary: d.summary(p), Number: number}
		e.Group = d.tagOf(number)
		entries = append(entries, e)
		if types, _ := d.successTypes(p); p.fault == nil && streamBeside(types) != "" {
			e.Streaming, e.Summary = true, e.Summary+streamSummary
			entries = append(entries, e)
		}
	}
	explainRoutes(entries, d.answersWithList)
	if d.named.Naming == ByResource {
		nameByResource(entries, d.answersWithList)
	} else {
		nameCommands(entries)
		freeIDs(entries)
	}
	return entries
}

// addPlaces adds the operations of the usual methods, and returns the others.
func (d *document) addPlaces(path string, item node) (unusual []place) {
	item, err := d.files.resolve(item)
	if err == nil && item.Kind() != jsonx.Object && item.Kind() != jsonx.Null {
		err = errors.New("it is not an object")
	}
	if err != nil {
		d.places = append(d.places, place{path: path, fault: err})
		return nil
	}
	members := item.fields()
	placeOf := func(method string, own node) place {
		own, err := d.files.resolve(own)
		if err == nil && own.Kind() != jsonx.Object {
			err = errors.New("it is not an object")
		}
		return place{method, path, members, own.fields(), err}
	}
	for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options", "trace"} {
		if own, found := members[method]; found {
			d.places = append(d.places, placeOf(strings.ToUpper(method), own))
		}
	}
	if !d.hasAnyMethod {
		return nil
	}
	if own, found := members["query"]; found {
		unusual = append(unusual, placeOf(MethodQuery, own))
	}
	for method, own := range members["additionalOperations"].Members() {
		unusual = append(unusual, placeOf(oneLine(method), node{own, item.file}))
	}
	return unusual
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
	types, _ := d.successTypes(p)
	if d.isSwagger && p.own["produces"].Value == "" { // A list for all operations holds the type of the failures too.
		types = slices.DeleteFunc(types, isType("text/plain"))
	}
	op.AnswerTypes = answerTypes(types, op.Description)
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
