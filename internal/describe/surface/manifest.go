// Package surface holds a tool's manifest, which describes all that its callers
// can rely on, and compares two of them.
package surface

import (
	"encoding/json"

	"github.com/incurgo/incur-go/internal/describe/manual"
)

// Format is the manifest's version. Later releases may add keys under it; a change of meaning needs a number above [CompactFormat].
const Format = 1

// Revision counts the additions to [Format] whose absence means something. A manifest of
// the first release has none, and so says nothing by leaving out the keys marked "since 1".
const Revision = 1

// Manifest describes a tool. The docs' page on releasing explains each key.
type Manifest struct {
	Format       int       `json:"manifestVersion"`
	Name         string    `json:"name"`
	Version      string    `json:"version"`
	Docs         string    `json:"docs,omitempty"`
	ConfigFiles  []string  `json:"configFiles,omitempty"`
	BuiltinFlags []Param   `json:"builtinFlags"`
	Groups       []Group   `json:"groups"`
	Commands     []Command `json:"commands"`
	Revision     int       `json:"revision,omitempty"`
	// Definitions holds what the full schemas refer to. Since 1.
	Definitions map[string]json.RawMessage `json:"definitions,omitempty"`
}

// Entry is what a group and a command have in common.
type Entry struct {
	// Name is the words after the tool's name. It is empty for the app, and for the app's own command.
	Name        string           `json:"name"`
	Aliases     []string         `json:"aliases,omitempty"`
	Summary     string           `json:"summary,omitempty"`
	Description string           `json:"description,omitempty"`
	Deprecated  string           `json:"deprecated,omitempty"`
	Builtin     bool             `json:"builtin,omitempty"`
	Examples    []manual.Example `json:"examples,omitempty"`
}

// Group is the app or a group. Its input is that of every command inside, but for the built-in ones.
type Group struct {
	Entry
	Input
}

// Command is one command.
type Command struct {
	Entry
	Usage      string `json:"usage"`
	Effect     string `json:"effect"`
	DryRun     bool   `json:"dryRun,omitempty"`
	Idempotent bool   `json:"idempotent,omitempty"`
	LocalOnly  bool   `json:"localOnly,omitempty"`
	Hosted     bool   `json:"hosted,omitempty"`
	Input
	// Overrides names the built-in flags that would apply, but whose spellings the command's own have.
	Overrides []string `json:"overrides,omitempty"`

	Streams    bool            `json:"streams,omitempty"`
	Raw        bool            `json:"raw,omitempty"`
	PipeFormat string          `json:"pipeFormat,omitempty"`
	Columns    []string        `json:"columns,omitempty"`
	Output     json.RawMessage `json:"output,omitempty"`
	// FullOutput stands in for an Output that may be cut short. Since 1.
	FullOutput json.RawMessage `json:"fullOutput,omitempty"`
	// WholeInput is the schema of a Dynamic's input, or of a request's body, if that ties its keys together. Since 1.
	WholeInput json.RawMessage `json:"wholeInput,omitempty"`
	// Request is set for an operation of a mounted API. Since 1.
	Request *Request `json:"request,omitempty"`
}

// Request is where the calls of a mounted command go.
type Request struct {
	Method string `json:"method"`
	// Server is the document's address of the service, unless the tool has its own.
	Server string `json:"server,omitempty"`
	Path   string `json:"path"`
	// BodyType is the usual media type of the body.
	BodyType string `json:"bodyType,omitempty"`
	// ToolSends holds what the tool sends without a flag of the command, under keys such
	// as "space in the query". Each is its fixed JSON, or "" if it is chosen for each call.
	ToolSends map[string]string `json:"toolSends,omitempty"`
}

// Place is where in a [Request] a value goes, and how it is written there.
type Place struct {
	In          string `json:"in"`
	Name        string `json:"name"`
	Style       string `json:"style,omitempty"`
	Explode     bool   `json:"explode,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	// KeepsSlashes is set if a slash in the value is one in the path.
	KeepsSlashes bool `json:"keepsSlashes,omitempty"`
	// Needed marks a field that an optional body must have if it is sent.
	Needed bool `json:"needed,omitempty"`
}

// The values of [Place.In] for a field of the body, and for all of it.
const (
	InBody      = "body"
	InWholeBody = "whole body"
)

// Input is what a caller can give.
type Input struct {
	Arguments []Param `json:"arguments,omitempty"`
	Flags     []Param `json:"flags,omitempty"`
	Secrets   []Param `json:"secrets,omitempty"`
	Rules     []Rule  `json:"rules,omitempty"`
	// OtherKeys is the schema of the JSON keys that name no Param, if any are taken. Since 1.
	OtherKeys json.RawMessage `json:"otherKeys,omitempty"`
	// FullOtherKeys stands in for an OtherKeys that may be cut short. Since 1.
	FullOtherKeys json.RawMessage `json:"fullOtherKeys,omitempty"`
}

// Param is an argument, a flag or a secret.
type Param struct {
	// Name is written <target>, --force or $TOKEN.
	Name string `json:"name"`
	// Aliases are a flag's other spellings.
	Aliases    []string `json:"aliases,omitempty"`
	Key        string   `json:"key,omitempty"`
	Variables  []string `json:"variables,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Default    string   `json:"default,omitempty"`
	Local      bool     `json:"local,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
	// Syntax names each way in which its words are read that the schema does not show.
	Syntax []string        `json:"syntax,omitempty"`
	Schema json.RawMessage `json:"schema,omitempty"`

	// FullSchema stands in for a Schema that may be cut short, or that lacks the width of a number. Since 1.
	FullSchema json.RawMessage `json:"fullSchema,omitempty"`
	// Words is how a word of the command line becomes a value, if not as text. Since 1.
	Words string `json:"words,omitempty"`
	// Pointer is set if the command can tell an absent value from a zero. Since 1.
	Pointer bool `json:"pointer,omitempty"`
	// Sent is set for a value that goes into the command's Request. Since 1.
	Sent *Place `json:"sent,omitempty"`
	// property is its name in the schema of a Dynamic, while a manifest is made.
	property string

	// These are for people.
	Usage string   `json:"usage"`
	Help  string   `json:"help,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// Rule ties some of a command's Params together, by their names.
type Rule struct {
	Kind string   `json:"kind"`
	Of   []string `json:"of"`
}

// The kinds of Rule.
const (
	AtMostOne  = "atMostOne"
	ExactlyOne = "exactlyOne"
	AllOrNone  = "allOrNone"
)
