package incur

import (
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/manual"
)

// describe answers --help, --version, --llms and --schema.
func (c *cli) describe() answer {
	n, f := c.route.node, c.flags
	var data any
	var text func() string
	var err error
	switch {
	case f.Help || !f.Version && !f.Llms && !f.LlmsFull && !f.Schema:
		var page manual.Page
		page, err = c.app.helpPage(n)
		data, text = page, func() string { return manual.Help(page, c.view.screen) }
	case len(c.problems) > 0:
		err = c.refusal("")
	case f.Version:
		data = struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		}{c.app.name, c.app.Version()}
		text = func() string { return c.app.Version() + "\n" }
	case f.Schema:
		data, err = c.app.schemas(n)
	default:
		var book manual.Book
		book, err = c.app.book(n, f.LlmsFull, c.explicit)
		data, text = book, book.Markdown
	}
	// From here on the answer is not the command's, so its policy and views do not apply.
	c.spec = nil
	if err == nil && text != nil && (!c.explicit || c.view.isProse()) {
		if err = c.write([]byte(text())); err == nil {
			return answer{}
		}
	}
	if err == nil && c.view.filterText != "" {
		if c.problems = c.view.parseFilter(""); len(c.problems) > 0 {
			err = c.refusal("")
		}
	}
	return c.present(c.conclude(data, err))
}

// commandSchema is the result of --schema.
type commandSchema struct {
	Command string `json:"command"`
	Effect  Effect `json:"effect"`
	DryRun  bool   `json:"dryRun"`
	Streams bool   `json:"streams"`
	Schema
}

// schemas describes the command n, or lists those of the group n.
func (a *App) schemas(n *node) (any, error) {
	commands := n.listed()
	if own := n.command(); own != nil {
		commands = []*node{own}
	}
	all := []commandSchema{}
	for _, command := range commands {
		info := a.info(command)
		s, err := info.Schema()
		if err != nil {
			return nil, err
		}
		for _, part := range []*json.RawMessage{&s.Input, &s.Env, &s.Output} {
			*part = withDialect(*part)
		}
		all = append(all, commandSchema{info.Name, info.Effect, info.DryRun, info.Streams, s})
	}
	if n.command() != nil {
		return all[0], nil
	}
	return map[string]any{"commands": all}, nil
}

func withDialect(schema json.RawMessage) json.RawMessage {
	opening := `{"$schema":"` + jsonschema.Version + `"`
	if string(schema) != "{}" {
		opening += ","
	}
	return append(json.RawMessage(opening), schema[1:]...)
}
