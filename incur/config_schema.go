package incur

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// ConfigSchema returns the JSON Schema of the app's config file, for editors.
// An app with subcommands and a [Config] prints it with "config schema".
//
// It loads every [Lazy]. If it has to leave something out, it returns the rest and an error.
func (a *App) ConfigSchema() ([]byte, error) {
	l := a.listOnTrial()
	text, err := l.tree.configSchema()
	return text, cmp.Or(err, l.Err())
}

func (t *treeReader) configSchema() ([]byte, error) {
	root, err := t.configSection(t.app.root)
	if err != nil {
		return nil, definitionError(err)
	}
	root.Version, root.Title = jsonschema.Version, t.app.name+" config file"
	root.Properties.Set("$schema", &jsonschema.Schema{Type: "string"})
	root.PatternProperties = map[string]*jsonschema.Schema{`^(x-|\.)`: jsonschema.TrueSchema}
	text, err := jsonx.Marshal(root)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(text+"\n"), "", "  ")
	return indented.Bytes(), err
}

func (t *treeReader) configSection(n *node) (*jsonschema.Schema, error) {
	models, err := n.globalModels()
	if command, found := n.command(); found && err == nil {
		var s *spec
		s, err = command.spec()
		models = s.models()
	}
	if err != nil {
		return nil, err
	}
	section, options, commands := input.NewObject(), input.NewObject(), input.NewObject()
	section.Description = n.traits().Summary
	for _, m := range models {
		for _, f := range m.Fields {
			if f.IsFlag() && !f.Hidden {
				for _, key := range append([]string{f.Name, f.Key}, f.Aliases...) {
					options.Properties.Set(key, m.Schema(f))
				}
			}
		}
	}
	section.Properties.Set("options", options)
	if !n.hasSubcommands() {
		return section, nil
	}
	for _, child := range t.children(n, visibleNode) {
		opened, err := t.open(child)
		if err != nil {
			t.leaveOut(err)
			continue
		}
		if inner, err := t.configSection(opened); err != nil {
			t.leaveOutFaulty(child, definitionError(err))
		} else {
			commands.Properties.Set(child.name, inner)
		}
	}
	section.Properties.Set("commands", commands)
	return section, nil
}

func (a *tool) configSchemaCommand() Definition {
	return Command[None, output.Raw]{
		Name: "schema", Summary: "Print the config file's JSON Schema, for editors", Effect: ReadOnly,
		Run: func(c *Context[None]) (output.Raw, error) {
			return a.list(c.Context(), c.Process()).tree.configSchema()
		},
	}
}
