package incur

import (
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/shellword"
	"github.com/incurgo/incur-go/output"
)

// Suggest offers a command to run next, after success or failure. argv leaves
// out the app's name. The global flags and config file that the caller named
// are added, unless argv has its own, so that it acts on the same things.
func (c *Call) Suggest(description string, argv ...string) {
	c.inv.suggest(description, slices.Concat(c.inv.carriedTo(argv), argv))
}

func (inv *invocation) suggest(description string, words []string) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.suggestions = inv.withSuggestion(inv.suggestions, description, words)
}

// withSuggestion leaves out a command that shows a secret: redacted, it would be another command.
func (inv *invocation) withSuggestion(list []output.Suggestion, description string, words []string) []output.Suggestion {
	if slices.ContainsFunc(words, func(word string) bool { return inv.redact(word) != word }) {
		return list
	}
	words = slices.Concat([]string{inv.app.name}, words)
	return append(slices.Clip(list), output.Suggestion{Command: shellword.Join(words), Argv: words, Description: inv.redact(description)})
}

// carriedTo returns the caller's shared flags that apply to the command line
// words and that it does not set itself.
func (inv *invocation) carriedTo(words []string) []string {
	if inv.node == nil || len(inv.passedOn(inv.app.sharedFlags(inv.node))) == 0 {
		return nil
	}
	r := inv.app.route(words)
	shared := inv.app.sharedFlags(r.node)
	own := argv.Scan(words, argv.Grammar{Names: r.names, Shared: shared}).Values
	return inv.sharedWords(slices.DeleteFunc(shared, func(f *input.Field) bool { return own[f].Words != nil }), nil)
}

// passedOn returns the global and config flags among fields that the caller
// gave, or the command line that started its server.
func (inv *invocation) passedOn(fields []*input.Field) []*input.Field {
	builtins := inv.app.builtins()
	return slices.DeleteFunc(slices.Clone(fields), func(f *input.Field) bool {
		isBuiltin := slices.Contains(builtins.cli.Fields, f) || slices.Contains(builtins.control.Fields, f)
		return inv.values[f].Source < input.FromLaunch || isBuiltin && f.Name != "config" && f.Name != "no-config"
	})
}

// sharedWords spells out those flags. resolve, if set, rewrites the paths.
func (inv *invocation) sharedWords(fields []*input.Field, resolve func(string) string) []string {
	var words []string
	for _, f := range inv.passedOn(fields) {
		words = append(words, f.Words(inv.values[f], resolve)...)
	}
	return words
}
