package mcp

import (
	"context"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/search"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

type searchArgs struct {
	Query  string `help:"Keywords; none lists all."`
	Limit  int    `default:"10" jsonschema:"minimum=1,maximum=100"`
	Offset int    `jsonschema:"minimum=0" help:"The last nextOffset."`
}

type searchResult struct {
	Tools      []searchHit `json:"tools" help:"The best match comes first."`
	Total      int         `json:"total" help:"How many tools match."`
	NextOffset int         `json:"nextOffset,omitempty"`
}

type searchHit struct {
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	Effect  incur.Effect `json:"effect"`
	// NotOffered says why the command has no tool.
	NotOffered string `json:"notOffered,omitempty"`
}

func (v *service) search(c *incur.Context[searchArgs]) (searchResult, error) {
	v.loadTools(c.Context())
	found := v.matching(c.Context(), c.Args.Query)
	from := min(c.Args.Offset, len(found))
	to := min(from+c.Args.Limit, len(found))
	result := searchResult{Total: len(found)}
	for _, command := range found[from:to] {
		hit := searchHit{Name: command.Name, Summary: summary(command), Effect: command.Effect}
		if _, isOffered := v.lookup(c.Context(), hit.Name); !isOffered {
			hit.NotOffered = "It needs a local file. In a shell: " + strings.Join(append([]string{v.app.Name()}, command.Path...), " ")
		}
		result.Tools = append(result.Tools, hit)
	}
	if to < len(found) {
		result.NextOffset = to
	}
	return result, nil
}

// matching ranks the commands that the caller is offered, each under the name of its tool. A query with no words
// matches all. Any other also finds those that need a file.
func (v *service) matching(ctx context.Context, query string) []incur.CommandInfo {
	var commands []incur.CommandInfo
	for _, t := range v.tools(ctx) {
		t.command.Name = t.name
		commands = append(commands, t.command)
	}
	if len(names.Split(query)) == 0 {
		return commands
	}
	return seam.Core.Search(append(commands, v.needingFiles(ctx)...), query)
}

// suggestByMeaning adds to e the tools that match an unknown name best, unless that is a plain typo.
// To take the place of a tool that is spelled much like it, they must match all its words.
func (v *service) suggestByMeaning(ctx context.Context, e *incur.Error, name string) {
	const most = 3
	spelled, _ := e.Details["suggestions"].([]string)
	if !search.HasTerms(name) || len(spelled) > 0 && suggest.IsTypo(name, spelled[0]) {
		return
	}
	var near []string
	for _, command := range v.matching(ctx, name) {
		if _, isOffered := v.lookup(ctx, command.Name); isOffered && len(near) < most && (len(spelled) == 0 || matchesAll(command, name)) {
			near = append(near, command.Name)
		}
	}
	if len(near) > 0 {
		e.Hint, e.Details["suggestions"] = "Nearest in meaning: "+strings.Join(near, ", ")+".", near
	}
}

func matchesAll(command incur.CommandInfo, words string) bool {
	matches := search.Rank(words, []search.Entry{{Name: command.Name, Summary: command.Summary}})
	return len(matches) > 0 && matches[0].IsWhole
}
