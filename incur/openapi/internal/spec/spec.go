// Package spec reads OpenAPI 3 and Swagger 2 documents, and indexes made from
// them, into one model. Only the outline is read at once; an operation and its
// schemas wait until they are asked for.
package spec

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// API is the outline of a service. It is safe for concurrent use.
type API struct {
	Schemes []Scheme
	// Groups is sorted by name. The group "" holds commands that stand directly in the mount.
	Groups []Group
	// Title and Summary are those of the document's info. An index does not hold them.
	Title, Summary string
	// MovedTo is where a redirect has led the request for the document. An index does not hold it.
	MovedTo string
	// IsIndex is set if it was read from an index. Otherwise Changes compares it with [Reader.Previous].
	IsIndex bool
	Changes Changes

	parts parts
}

// Naming is a way to name commands.
type Naming string

// The namings.
const (
	ByTag      Naming = "tag"
	ByResource Naming = "resource"
)

// Names is what an API knows of its names, besides those of its entries.
type Names struct {
	Naming Naming
	// Retired holds the commands that are gone. One with no Name holds a former id of an operation.
	Retired []Entry
	// err is set if an index has lost them.
	err error
}

// Names returns how the commands were named, and the names that are no longer given.
func (a *API) Names() Names { return a.parts.names() }

// Group is a set of commands. The name of a nested one has several words, and its parents are groups too.
type Group struct {
	Name, Summary string
	// IsDescribed is false if Summary only names the first commands.
	IsDescribed bool
}

// parts is where the rest of an API comes from: the document, or an index.
type parts interface {
	names() Names
	entries(group string) []Entry
	// entriesWith returns at least the entries with this operationId, path or name.
	entriesWith(field string) []Entry
	operation(number int) (*Operation, error)
	// access reads only that part of an operation.
	access(number int) (Access, error)
	// schema returns what an absolute reference leads to, cleaned.
	schema(ref string) (jsonx.Value, error)
}

// Entries returns a group's commands, in the document's order.
func (a *API) Entries(group string) []Entry { return a.parts.entries(group) }

// All returns the commands of every group.
func (a *API) All() (all []Entry) {
	for _, g := range a.Groups {
		all = append(all, a.Entries(g.Name)...)
	}
	return all
}

// Find returns the operation that name stands for: an operationId, a method and
// path, or a group and command.
func (a *API) Find(name string) (Entry, bool) {
	if e, found := a.FindID(name); found {
		return e, true
	}
	_, path, _ := strings.Cut(name, " ")
	_, last := SplitLast(name)
	for _, e := range slices.Concat(a.parts.entriesWith(path), a.parts.entriesWith(last)) {
		if name == e.Route() || name == e.Words() {
			return e, true
		}
	}
	return Entry{}, false
}

// FindID returns the operation that has this operationId, or has had it.
func (a *API) FindID(id string) (Entry, bool) {
	if id == "" {
		return Entry{}, false
	}
	for _, e := range a.parts.entriesWith(id) {
		if e.ID == id {
			return e, true
		}
	}
	for _, e := range a.Names().Retired {
		if e.ID == id && e.Name == "" {
			return a.Find(e.Route())
		}
	}
	return Entry{}, false
}

// Entry is a command's place in the outline.
type Entry struct {
	Group, Name string
	// ID is the operationId, which may be empty.
	ID           string
	Method, Path string
	Summary      string
	// Streaming marks the second command of an operation that can answer with a value or a stream.
	Streaming bool
	// Number tells the operation from every other.
	Number int
}

// MethodQuery only reads, as GET does, but has a body.
const MethodQuery = "QUERY"

// Operation reads the operation of e. Its error names the place of the fault.
func (a *API) Operation(e Entry) (*Operation, error) { return a.parts.operation(e.Number) }

// Schemas returns the definitions that the references in an operation's schemas lead to.
func (a *API) Schemas() jsonschema.Definitions { return a.parts.schema }

// Scheme is a way to send a credential.
type Scheme struct {
	Name string     `json:"name"`
	Kind SchemeKind `json:"kind"`
	// In and Key say where a key goes: a header, the query or a cookie of that name.
	In  string `json:"in,omitempty"`
	Key string `json:"key,omitempty"`
	// Word stands before a token in place of "Bearer".
	Word string `json:"word,omitempty"`
}

// SchemeKind is the form of a credential.
type SchemeKind string

// The kinds. OAuth and OpenID Connect count as Bearer.
const (
	Bearer SchemeKind = "bearer"
	Basic  SchemeKind = "basic"
	APIKey SchemeKind = "key"
)

// Operation is one request that a service takes. Its schemas may hold references; see [API.Schemas].
type Operation struct {
	Description string `json:"description,omitempty"`
	// Server is the base address, which may be relative to the document's.
	Server string `json:"server,omitempty"`
	// Security holds alternatives, each the names of schemes that are sent together.
	Security [][]string `json:"security,omitempty"`
	Params   []Param    `json:"params,omitempty"`
	Body     *Body      `json:"body,omitempty"`
	Result   Result     `json:"result"`
	// AnswerTypes are the media types that a success can be asked for in, if there is a choice.
	AnswerTypes []string `json:"answerTypes,omitempty"`
}

// The places of a [Param].
const (
	InPath   = "path"
	InQuery  = "query"
	InHeader = "header"
	InCookie = "cookie"
	// InQueryString is the place of a value that is the whole query.
	InQueryString = "querystring"
)

// Param is a value that travels outside the body. Those of the path come first, in its order.
type Param struct {
	Name     string      `json:"name"`
	In       string      `json:"in"`
	Required bool        `json:"required,omitempty"`
	Schema   jsonx.Value `json:"schema"`
	Encoding
}

// Encoding says how a parameter, or a field of a form, is written.
type Encoding struct {
	// Style is one of OpenAPI's, "tabDelimited" or "json". It is empty for a field of a form that names none.
	Style   string `json:"style,omitempty"`
	Explode bool   `json:"explode,omitempty"`
	// KeepsSlashes is set where the document allows a slash that is not escaped.
	KeepsSlashes bool `json:"keepsSlashes,omitempty"`
	// ContentType is that of a part of a multipart body.
	ContentType string `json:"contentType,omitempty"`
}

// Body is a request's body.
type Body struct {
	Kind BodyKind `json:"kind"`
	// Types are the media types to choose from, the usual one first.
	Types    []string            `json:"types"`
	Required bool                `json:"required,omitempty"`
	Schema   jsonx.Value         `json:"schema"`
	Fields   map[string]Encoding `json:"fields,omitempty"`
	// MayBeRequired marks a Swagger body that does not say, since some generators never do.
	MayBeRequired bool `json:"mayBeRequired,omitempty"`
}

// BodyKind is how a body is written.
type BodyKind string

// The kinds. A FileBody is the content of a file, as it is.
const (
	JSONBody      BodyKind = "json"
	FormBody      BodyKind = "form"
	MultipartBody BodyKind = "multipart"
	TextBody      BodyKind = "text"
	FileBody      BodyKind = "file"
)

// Result is what a success holds.
type Result struct {
	Kind ResultKind `json:"kind"`
	// Accept is the media type to ask for, and StreamType that for the streaming command, if there is one.
	Accept     string      `json:"accept,omitempty"`
	StreamType string      `json:"streamType,omitempty"`
	Schema     jsonx.Value `json:"schema,omitempty"`
	HasLink    bool        `json:"hasLink,omitempty"`
	// Unchanged is what a 304 means, if the operation is a write that has one.
	Unchanged string `json:"unchanged,omitempty"`
}

// ResultKind is how a result is passed on.
type ResultKind string

// The kinds.
const (
	Value  ResultKind = "value"
	Stream ResultKind = "stream"
	Bytes  ResultKind = "bytes"
)
