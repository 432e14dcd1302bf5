package incur

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
)

// CommandInfo describes a command, without reflecting on it.
type CommandInfo struct {
	// Name is the command's [Call.Command].
	Name string
	// Path is its words, which are none for the app's own command.
	Path                 []string
	Summary, Description string
	// Deprecated is the advice of a deprecated command or its group, and otherwise empty.
	Deprecated string
	Effect     Effect
	// DryRun and Idempotent are as the command declares; a read-only one is idempotent.
	DryRun, Idempotent bool
	Streams            bool
	// Dynamic is set for a [Dynamic], whose results need not match its schema.
	Dynamic bool

	app  *tool
	node *node
	// lockGlobals is that of the process for which the command was listed.
	lockGlobals bool
}

func (a *tool) info(n *node) CommandInfo {
	t := n.inherited()
	return CommandInfo{
		Name: cmp.Or(n.fullName(), a.name), Path: n.path(), Summary: t.Summary, Description: t.Description, Deprecated: t.Deprecated,
		Effect: t.effect, DryRun: t.dryRun, Idempotent: t.idempotent || t.effect == ReadOnly, Streams: t.streams, Dynamic: t.dynamic,
		app: a, node: n,
	}
}

// info describes n as the console's process serves it.
func (c *console) info(n *node) CommandInfo {
	info := c.app.info(n)
	info.lockGlobals = c.process.LockGlobals
	return info
}

// Schema holds a command's JSON Schemas, in draft 2020-12 and free of references.
// They have no "$schema" key, so they can be nested, and validators for draft 7 accept them.
type Schema struct {
	// Input describes [Request.Input], with the global flags, and with "yes" and
	// "dryRun" where they apply. It lacks what a server's caller cannot set.
	Input json.RawMessage `json:"input"`
	// Env describes the environment variables.
	Env json.RawMessage `json:"env"`
	// Output describes the envelope's data, or one item of a stream.
	Output json.RawMessage `json:"output"`
}

// Schema reflects on the command. It fails if the definition has a fault.
func (i CommandInfo) Schema() (Schema, error) { return i.schema(forServer) }

// audience is who a schema's input is for.
type audience uint8

const (
	forServer audience = iota
	forCommandLine
)

func (i CommandInfo) schema(reader audience) (Schema, error) {
	if i.node == nil {
		return Schema{}, &Error{Code: CodeCommandNotFound, Message: "there is no command to describe"}
	}
	s, err := i.node.spec()
	if err != nil {
		return Schema{}, definitionError(err)
	}
	result, err := s.output()
	if err != nil {
		return Schema{}, definitionError(err)
	}
	if s.raw {
		result = `{"description":"Raw bytes, written as they are."}`
	}
	arguments, variables := input.NewObject(), input.NewObject()
	variables.AdditionalProperties = nil
	for _, m := range append([]*input.Model{s.args}, s.globals...) {
		m.AddVariables(variables)
		switch {
		case reader == forCommandLine:
			m.AddInput(arguments)
		case m == s.args || !i.lockGlobals:
			m.WithoutLocal().AddInput(arguments)
		}
	}
	flags, noRules := i.app.flags(), new(input.Model)
	if i.Effect == Destructive {
		arguments.Properties.Set(flags.yes.Key, noRules.Schema(flags.yes))
	}
	if i.DryRun {
		arguments.Properties.Set(flags.dryRun.Key, noRules.Schema(flags.dryRun))
	}
	if reader == forServer && s.result != reflect.TypeFor[None]() && !hasViewKey(s.fields) {
		arguments.Properties.Set(view.Key, &jsonschema.Schema{Type: "object", Description: view.KeyHelp})
	}
	inputText, err := jsonx.Marshal(arguments)
	if err != nil {
		return Schema{}, err
	}
	envText, err := jsonx.Marshal(variables)
	return Schema{Input: json.RawMessage(inputText), Env: json.RawMessage(envText), Output: json.RawMessage(result)}, err
}
