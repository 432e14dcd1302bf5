package incur

import (
	"bytes"
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// ConfigSchema returns the JSON Schema of the app's config file, for editors.
// An app with subcommands and a [Config] prints it with "config schema".
func (a *App) ConfigSchema() ([]byte, error) {
	root, err := configSection(a.root)
	if err != nil {
		return nil, definitionError(err)
	}
	root.Version, root.Title = jsonschema.Version, a.name+" config file"
	root.Properties.Set("$schema", &jsonschema.Schema{Type: "string"})
	text, err := jsonx.Marshal(root)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(text+"\n"), "", "  ")
	return indented.Bytes(), err
}

func configSection(n *node) (*jsonschema.Schema, error) {
	models, err := n.globalModels()
	if command := n.command(); command != nil && err == nil {
		var s *spec
		s, err = command.prepare()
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
	if n.group == nil || len(n.children) == 0 {
		return section, nil
	}
	for _, child := range n.children {
		if child.traits().Hidden {
			continue
		}
		inner, err := configSection(child)
		if err != nil {
			return nil, err
		}
		commands.Properties.Set(child.name, inner)
	}
	section.Properties.Set("commands", commands)
	return section, nil
}

func (a *App) configSchemaCommand() Definition {
	return Command[None, output.Raw]{
		Name: "schema", Summary: "Print the config file's JSON Schema, for editors", Effect: ReadOnly,
		Run: func(*Context[None]) (output.Raw, error) { return a.ConfigSchema() },
	}
}
