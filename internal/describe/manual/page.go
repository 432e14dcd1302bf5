// Package manual describes commands, from their input models, as help and as
// Markdown for agents. Its structs are also the JSON of --help and --llms.
package manual

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Page describes a command or a group.
type Page struct {
	Name        string   `json:"name"`
	Usage       string   `json:"usage"`
	Summary     string   `json:"summary,omitempty"`
	Description string   `json:"description,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	Effect      string   `json:"effect,omitempty"`
	DryRun      bool     `json:"dryRun,omitempty"`
	Streams     bool     `json:"streams,omitempty"`
	Deprecated  string   `json:"deprecated,omitempty"`
	// Hosted marks another framework's command, which takes none of the built-in flags.
	Hosted      bool      `json:"hosted,omitempty"`
	Arguments   []Param   `json:"arguments,omitempty"`
	Flags       []Param   `json:"flags,omitempty"`
	GlobalFlags []Param   `json:"globalFlags,omitempty"`
	Secrets     []Param   `json:"secrets,omitempty"`
	Output      string    `json:"output,omitempty"`
	Examples    []Example `json:"examples,omitempty"`
	Commands    []Entry   `json:"commands,omitempty"`
	Schema      any       `json:"schema,omitempty"`
	Docs        string    `json:"docs,omitempty"`

	// Supplied marks a command whose texts come from a service: they are Markdown, and of any length.
	Supplied     bool     `json:"-"`
	GroupUsage   string   `json:"-"` // how to call a subcommand
	SearchUsage  string   `json:"-"` // how to find one, if there are many
	OutputFields []string `json:"-"` // "path: description"
	// Builtins are explained, and BuiltinNames only named. FlagsTopic is the command that explains them all.
	Builtins     []Param  `json:"-"`
	BuiltinNames []string `json:"-"`
	FlagsTopic   string   `json:"-"`
}

// Param describes an argument, a flag or a secret.
type Param struct {
	Name       string   `json:"name"` // as typed: target, --force or TOKEN
	Short      []string `json:"short,omitempty"`
	Aliases    []string `json:"aliases,omitempty"`
	Key        string   `json:"key,omitempty"` // in JSON input
	Type       string   `json:"type"`
	Help       string   `json:"help,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Enum       []string `json:"enum,omitempty"`
	Default    string   `json:"default,omitempty"`
	Env        []string `json:"env,omitempty"`
	Rules      []string `json:"rules,omitempty"`
	Parts      string   `json:"parts,omitempty"` // how to give one part, as in --labels.KEY
	Deprecated bool     `json:"deprecated,omitempty"`

	field *input.Field
}

// Example is a whole command line.
type Example struct {
	Command     string `json:"command"`
	Description string `json:"description,omitempty"`
}

// Entry is a command or group in a list.
type Entry struct {
	Name       string   `json:"name"`
	Aliases    []string `json:"aliases,omitempty"`
	Summary    string   `json:"summary,omitempty"`
	Builtin    bool     `json:"builtin,omitempty"`
	Section    string   `json:"section,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
}

// SetInput describes the visible fields, and writes the usage of command, if there is one.
func (p *Page) SetInput(command string, args *input.Model, globals []*input.Model) {
	for _, m := range append([]*input.Model{args}, globals...) {
		for _, f := range m.Fields {
			list := &p.GlobalFlags
			switch {
			case f.Hidden:
				continue
			case f.IsSecret():
				list = &p.Secrets
			case f.Positional:
				list = &p.Arguments
			case m == args:
				list = &p.Flags
			}
			*list = append(*list, NewParam(m, f))
		}
	}
	if command == "" {
		return
	}
	words, optional := []string{command}, false
	for _, flag := range slices.Concat(p.Flags, p.GlobalFlags) {
		if flag.Required && len(flag.Env) == 0 {
			words = append(words, strings.TrimSpace(flag.Name+" "+flag.value()))
		} else {
			optional = true
		}
	}
	if optional {
		words = append(words, "[flags]")
	}
	for i, argument := range p.Arguments {
		if argument.field.Passthrough != input.NoPassthrough {
			words = append(words, "[--]", argument.label())
		} else {
			words = slices.Insert(words, 1+i, argument.label())
		}
	}
	p.Usage = strings.Join(words, " ")
}

// NewParam describes f, a field of m.
func NewParam(m *input.Model, f *input.Field) Param {
	p := Param{
		Name: f.Name, Type: f.TypeName(), Help: f.Help, Required: f.Required && !f.HasDefault && len(f.Xor) == 0,
		Enum: f.Enum, Default: f.Default, Env: f.Env, Parts: f.PartsForm(), Deprecated: f.Deprecated, field: f,
	}
	switch {
	case f.IsSecret():
		p.Name, p.Env = f.Env[0], f.Env[1:]
	case f.IsFlag():
		p.Name = f.Label()
		for _, spelling := range f.Spellings()[1:] {
			if strings.HasPrefix(spelling, "--") {
				p.Aliases = append(p.Aliases, spelling)
			} else {
				p.Short = append(p.Short, spelling)
			}
		}
	}
	if f.InJSON() {
		p.Key = f.Key
	}
	for _, limit := range f.Limits {
		p.Rules = append(p.Rules, limit.String())
	}
	if f.Layout != "" {
		p.Rules = append(p.Rules, "as "+f.Layout)
	}
	if leaf := f.Type.Leaf(); leaf.Kind == input.Object && len(leaf.Fields) > 0 {
		p.Rules = append(p.Rules, "JSON like "+leaf.Shape())
	} else if leaf.IsUnion() {
		p.Rules = append(p.Rules, leaf.Shape())
	}
	p.Rules = append(p.Rules, m.Rules(f, (*input.Field).Label)...)
	return p
}

// label is how the parameter is typed: "[files...]" or "-n, --count <int>".
func (p Param) label() string {
	if f := p.field; f.Positional {
		name := p.Name
		if f.IsRepeated() {
			name += "..."
		}
		if p.Required {
			return "<" + name + ">"
		}
		return "[" + name + "]"
	}
	spellings := strings.Join(slices.Concat(p.Short, []string{p.Name}, p.Aliases), ", ")
	if p.field.Bare != "" {
		return spellings + "[=" + p.value() + "]"
	}
	return strings.TrimSpace(spellings + " " + p.value())
}

func (p Param) value() string {
	f := p.field
	if f.IsSwitch() || f.IsSecret() {
		return ""
	}
	value := "<" + cmp.Or(f.Placeholder, p.valueName()) + ">"
	if f.IsRepeated() {
		value += "..."
	}
	return value
}

func (p Param) valueName() string {
	f := p.field
	name := map[input.Kind]string{
		input.Int: "int", input.Uint: "int", input.Float: "number", input.Bool: "bool", input.Duration: "duration",
		input.Time: "time", input.Object: "json", input.Any: "json",
	}[f.Type.Leaf().Kind]
	switch {
	case f.Type.Leaf().IsUnion() && f.Type.Kind != input.Map:
		return "value"
	case f.Type.Kind == input.Map:
		return "key=" + cmp.Or(name, "value")
	case f.Path:
		return "path"
	case len(f.Enum) > 0:
		return "choice"
	}
	return cmp.Or(name, "text")
}

// notes returns all that the label and the help do not say, starting with
// choices, which is the enum as the caller would have it.
func (p Param) notes(choices string) []string {
	var notes []string
	add := func(when bool, note string) {
		if when {
			notes = append(notes, note)
		}
	}
	f := p.field
	add(len(p.Enum) > 0 && choices != "", choices)
	add(f.Positional && len(p.Enum) == 0 && p.valueName() != "text", p.valueName())
	add(p.Required && !f.Positional, "required")
	add(p.Default != "", "default "+p.Default)
	add(f.Bare != "", "alone it means "+f.Bare)
	add(f.Counter, "repeat to count")
	notes = append(notes, p.Rules...)
	if p.Parts != "" && f.TakesJSON() {
		notes = append(notes, "or "+p.Parts+"=VALUE, or @file")
	} else {
		add(p.Parts != "", "or "+p.Parts+"=VALUE")
	}
	for _, name := range p.Env {
		notes = append(notes, "$"+name)
	}
	add(p.Deprecated, strings.TrimSuffix("deprecated: "+f.Advice, ": "))
	return notes
}

// withChoices returns the label with the enum as its value, if that takes at most width bytes, or else the two apart.
func (p Param) withChoices(width int) (label, choices string) {
	label, choices = p.label(), strings.Join(p.Enum, "|")
	if joined := strings.Replace(label, "<choice>", "<"+choices+">", 1); p.field.IsFlag() && joined != label && len(joined) <= width {
		return joined, ""
	}
	return label, choices
}

// Explained returns how the parameter is typed, and all that this and its help do not say.
func (p Param) Explained() (label string, notes []string) {
	label, choices := p.withChoices(maxLabel)
	return bareValue(label, choices == "" && len(p.Enum) > 0), p.notes(choices)
}

// brief is the parameter in the fewest tokens, with its choices as its value.
func (p Param) brief() (label, text string) {
	label, choices := p.withChoices(math.MaxInt)
	text = strings.Join(strings.Fields(p.Help), " ")
	if notes := p.notes(choices); len(notes) > 0 {
		text = strings.TrimSpace(strings.TrimSuffix(text, ".") + " (" + strings.Join(notes, ", ") + ")")
	}
	return label, text
}

// traits returns what a caller should know before running the command.
func (p Page) traits() []string {
	var traits []string
	switch {
	case p.Hosted:
		traits = append(traits, "own flags and output; no --json")
	case p.Effect == "read-only", p.Effect == "writes" && (p.DryRun || p.Streams):
		traits = append(traits, p.Effect)
	case p.Effect == "destructive":
		traits = append(traits, "destructive: needs --yes")
	}
	if p.DryRun {
		traits = append(traits, "supports --dry-run")
	}
	if p.Streams {
		traits = append(traits, "streams")
	}
	if p.Deprecated != "" {
		traits = append(traits, "deprecated: "+p.Deprecated)
	}
	return traits
}

// DescribedFields returns "path: description" for each described field of an output schema.
func DescribedFields(schema jsonx.Value) []string { return described(nil, "", schema) }

func described(lines []string, path string, schema jsonx.Value) []string {
	for _, inner := range []jsonx.Value{schema.Get("items"), schema.Get("additionalProperties")} {
		if inner.Kind() == jsonx.Object {
			lines = described(lines, path, inner)
		}
	}
	for name, property := range schema.Get("properties").Members() {
		if text := property.Get("description").Text(); text != "" {
			lines = append(lines, "`"+path+name+"`: "+text)
		}
		lines = described(lines, path+name+".", property)
	}
	return lines
}
