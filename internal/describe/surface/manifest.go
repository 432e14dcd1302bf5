// Package surface holds a tool's manifest, which describes all that its callers
// can rely on, and compares two of them.
package surface

import (
	"encoding/json"

	"github.com/incurgo/incur-go/internal/describe/manual"
)

// Format is the manifest's version. Later releases may add keys under it; a change of meaning needs the next.
const Format = 1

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
}

// Input is what a caller can give.
type Input struct {
	Arguments []Param `json:"arguments,omitempty"`
	Flags     []Param `json:"flags,omitempty"`
	Secrets   []Param `json:"secrets,omitempty"`
	Rules     []Rule  `json:"rules,omitempty"`
	// OtherKeys is the schema of the JSON keys that name no Param, if any are taken.
	OtherKeys json.RawMessage `json:"otherKeys,omitempty"`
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
