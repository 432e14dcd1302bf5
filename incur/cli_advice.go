package incur

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// This file turns the habits of other tools into the line that works here.

// notFound reports the word at which r is lost, with the whole line that was likely meant.
func (c *cli) notFound(words []string, r route) *Error {
	e := c.tree.notFound(r.node, r.unknown, everyNode)
	near := e.Details["suggestions"].([]string)
	var flags []string
	for i, word := range words[:r.lostAt] {
		if !slices.Contains(r.names, i) {
			flags = append(flags, word)
		}
	}
	var meant []string
	switch pasted := c.app.sharedFlags(r.node).PastedFlag(r.unknown); {
	case pasted != "":
		p := argv.PastedProblem(r.unknown, pasted)
		e.Hint = p.Message + ". Type " + pasted + " again."
		return e
	case r.unknown == "version" && r.node == c.app.root:
		meant = []string{"--version"}
	case len(near) == 0:
		return e
	case r.help:
		meant = append(strings.Fields(near[0]), "--help")
	default:
		meant = slices.Concat(flags, strings.Fields(near[0]), words[r.lostAt+1:])
	}
	line := shellword.Join(c.app.argv(meant))
	if len(line) > maxProblemText {
		line = c.app.commandLine(c.app.root) + " " + near[0]
	}
	e.Hint = "Did you mean " + shellword.InProse(line) + "?"
	return e
}

// ourWayToSay returns the line's [argv.Grammar.Instead]. It names only flags that apply to the command.
func (c *cli) ourWayToSay(line *parsedLine) func(flag, value string) ([]string, bool) {
	return func(flag, value string) (words []string, usesValue bool) {
		f := c.app.flags()
		_, notCount := strconv.ParseUint(value, 10, 31)
		var ours *input.Field
		switch flag {
		case "-o", "--output", "--output-format", "--out":
			if value == "json" {
				return []string{"--json"}, true
			}
			if slices.Contains(render.Formats(), value) {
				ours, usesValue = f.format, true
			}
		case "--force", "-f", "-y", "--assume-yes", "--no-confirm", "--auto-approve":
			ours = f.yes
		case "--tail", "--last", "--head", "-n":
			if notCount == nil {
				ours, usesValue = f.view.limit, true
			}
			if flag == "--tail" || flag == "--last" {
				value = "-" + value
			}
		case "--columns", "--select":
			ours, usesValue = f.view.fields, true
		case "-q", "--silent":
			ours = f.quiet
		case "-v", "-V":
			ours = f.version
		}
		for _, useful := range c.app.usefulFlags(line.target, line.spec.fields) {
			switch {
			case ours == nil || useful.Key != ours.Key:
			case usesValue:
				return []string{useful.Label(), excerpt.Of(value)}, true
			default:
				return []string{useful.Label()}, false
			}
		}
		return nil, false
	}
}

// adviceOnJSON is for a line with --json '{…}', which takes no value here.
func (c *cli) adviceOnJSON(line *parsedLine) string {
	next := line.WordAfter(c.app.flags().json)
	if !strings.HasPrefix(next, "{") || len(next) > maxProblemText {
		return ""
	}
	return "--json chooses the output. For input, write --input-json " + shellword.Join([]string{next})
}
