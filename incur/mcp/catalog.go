package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/selection"
	"github.com/incurgo/incur-go/internal/suggest"
	"github.com/incurgo/incur-go/internal/webguard"
	"github.com/incurgo/incur-go/output"
)

// maxToolName is the limit of the strictest model APIs; the protocol allows 128.
const maxToolName = 64

// tool is a command under the name that clients call it by.
type tool struct {
	name    string
	command incur.CommandInfo
}

// catalog holds the tools on offer, in the order of definition.
type catalog struct {
	tools  []tool
	byName map[string]tool
}

// catalog applies the options to the app's commands, without reflecting on them.
func (s *Server) catalog(p incur.Process) (catalog, error) {
	commands := s.app.Commands()
	faults := s.opts.faults(commands)
	c := catalog{byName: map[string]tool{}}
	for _, command := range commands {
		if !selection.Chooses(s.opts.Include, s.opts.Exclude, command.Name) || p.Offered != nil && !p.Offered(command) {
			continue
		}
		name, renamed := s.opts.Rename[command.Name]
		if !renamed {
			name = strings.ReplaceAll(command.Name, " ", "_")
		}
		switch other, taken := c.byName[name]; {
		case taken:
			faults = append(faults, fmt.Errorf("the commands %q and %q are both the MCP tool %q; give one another name in mcp.Options.Rename", other.command.Name, command.Name, name))
		case !isToolName(name):
			faults = append(faults, fmt.Errorf("the MCP tool name %q is not 1 to %d ASCII letters, digits, _ and -; give %q another in mcp.Options.Rename", name, maxToolName, command.Name))
		}
		c.tools, c.byName[name] = append(c.tools, tool{name, command}), tool{name, command}
	}
	return c, errors.Join(faults...)
}

func isToolName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return name != "" && len(name) <= maxToolName && strings.Trim(name, allowed) == ""
}

func (o *Options) streamLimit() int { return cmp.Or(o.StreamLimit, defaultStreamLimit) }

// faults are fatal because a mistyped exclusion would expose a command.
func (o *Options) faults(commands []incur.CommandInfo) []error {
	var faults []error
	fault := func(format string, a ...any) { faults = append(faults, fmt.Errorf("mcp.Options."+format, a...)) }
	mustMatch := func(option string, names []string, matches func(name, command string) bool) {
		for _, name := range names {
			if !slices.ContainsFunc(commands, func(c incur.CommandInfo) bool { return matches(name, c.Name) }) {
				fault("%s has %q, which is not the full name of a command that can be a tool", option, name)
			}
		}
	}
	mustMatch("Include", o.Include, selection.Covers)
	mustMatch("Exclude", o.Exclude, selection.Covers)
	mustMatch("Rename", slices.Sorted(maps.Keys(o.Rename)), func(name, command string) bool { return command == name })
	if !slices.Contains([]output.Format{"", output.JSON, output.TOON, output.YAML}, o.Format) {
		fault("Format is %q; use JSON, TOON or YAML", o.Format)
	}
	if o.StreamLimit < 0 {
		fault("StreamLimit is %d; use a positive number, or 0 for %d", o.StreamLimit, defaultStreamLimit)
	}
	_, malformed := webguard.New(webguard.Lenient, o.Hosts, o.Origins)
	for _, err := range malformed {
		fault("%w", err)
	}
	return faults
}

// find returns the tool of that name, or an error that lists the nearest.
func (c catalog) find(name string) (tool, error) {
	if t, ok := c.byName[name]; ok {
		return t, nil
	}
	names := make([]string, len(c.tools))
	for i, t := range c.tools {
		names[i] = t.name
	}
	return tool{}, unknownTool(name, names)
}

func unknownTool(name string, names []string) *incur.Error {
	return &incur.Error{
		Code: incur.CodeCommandNotFound, Message: fmt.Sprintf("unknown tool %.80q", name), Hint: suggest.Hint(name, names),
		Details: map[string]any{"suggestions": suggest.Nearest(name, names)},
	}
}
