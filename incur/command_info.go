package incur

import (
	"cmp"
	"encoding/json"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// CommandInfo describes a command, without reflecting on it.
type CommandInfo struct {
	// Name is the command's [Call.Command].
	Name string
	// Path is its words, which are none for the app's own command.
	Path                 []string
	Summary, Description string
	Effect               Effect
	// DryRun and Idempotent are as the command declares; a read-only one is idempotent.
	DryRun, Idempotent bool
	Streams            bool

	app  *App
	node *node
}

func (a *App) info(n *node) CommandInfo {
	t := n.inherited()
	return CommandInfo{
		Name: cmp.Or(n.fullName(), a.name), Path: n.path(), Summary: t.Summary, Description: t.Description,
		Effect: t.effect, DryRun: t.dryRun, Idempotent: t.idempotent || t.effect == ReadOnly, Streams: t.streams,
		app: a, node: n,
	}
}

// Schema holds a command's JSON Schemas, in draft 2020-12 and free of references.
// They have no "$schema" key, so they can be nested, and validators for draft 7 accept them.
type Schema struct {
	// Input describes [Request.Input] and --input-json, with the global flags,
	// and with "yes" and "dryRun" where they apply.
	Input json.RawMessage `json:"input"`
	// Env describes the environment variables.
	Env json.RawMessage `json:"env"`
	// Output describes the envelope's data, or one item of a stream.
	Output json.RawMessage `json:"output"`
}

// Schema reflects on the command. It fails if the definition has a fault.
func (i CommandInfo) Schema() (Schema, error) {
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
		m.AddInput(arguments)
		m.AddVariables(variables)
	}
	flags, noRules := i.app.flags(), new(input.Model)
	if i.Effect == Destructive {
		arguments.Properties.Set(flags.yes.Key, noRules.Schema(flags.yes))
	}
	if i.DryRun {
		arguments.Properties.Set(flags.dryRun.Key, noRules.Schema(flags.dryRun))
	}
	inputText, err := jsonx.Marshal(arguments)
	if err != nil {
		return Schema{}, err
	}
	envText, err := jsonx.Marshal(variables)
	return Schema{Input: json.RawMessage(inputText), Env: json.RawMessage(envText), Output: json.RawMessage(result)}, err
}
