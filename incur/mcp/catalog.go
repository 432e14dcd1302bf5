package mcp

import (
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// maxToolName is the limit of the strictest model APIs; the protocol allows 128.
const maxToolName = 64

// tool is a command under the name that clients call it by.
type tool struct {
	name    string
	command incur.CommandInfo
	// described reflects on the command, once.
	described func() description
}

// catalog holds the tools on offer, in the order in which they became known.
type catalog struct {
	rename   map[string]string
	describe func(incur.CommandInfo) description
	tools    []tool
	byName   map[string]tool
	seen     map[string]bool // by the commands' names
}

func newCatalog(rename map[string]string, describe func(incur.CommandInfo) description) *catalog {
	return &catalog{rename: rename, describe: describe, byName: map[string]tool{}, seen: map[string]bool{}}
}

// add names the commands that are new, without reflecting on them. It returns
// their tools, and a fault for each that cannot have its name.
func (c *catalog) add(commands []incur.CommandInfo) (added []tool, faults []error) {
	for _, command := range commands {
		if c.seen[command.Name] {
			continue
		}
		c.seen[command.Name] = true
		name := c.nameOf(command)
		switch other, taken := c.byName[name]; {
		case taken:
			faults = append(faults, fmt.Errorf("the commands %q and %q are both the MCP tool %q; give one another name in mcp.Options.Rename", other.command.Name, command.Name, name))
		case !isToolName(name):
			faults = append(faults, fmt.Errorf("the MCP tool name %q is not 1 to %d ASCII letters, digits, _ and -; give %q another in mcp.Options.Rename", name, maxToolName, command.Name))
		default:
			c.byName[name] = tool{name, command, sync.OnceValue(func() description { return c.describe(command) })}
			added = append(added, c.byName[name])
		}
	}
	c.tools = append(c.tools, added...)
	return added, faults
}

func (c *catalog) nameOf(command incur.CommandInfo) string {
	if name, renamed := c.rename[command.Name]; renamed {
		return name
	}
	return fitted(toolName(command.Name))
}

func toolName(command string) string { return strings.ReplaceAll(command, " ", "_") }

const toolNameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

func isToolName(name string) bool {
	return name != "" && len(name) <= maxToolName && strings.Trim(name, toolNameCharacters) == ""
}

// fitted returns name if clients take it, or else as much of it as they do and a checksum of the whole.
func fitted(name string) string {
	if isToolName(name) {
		return name
	}
	checksum := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(name)))
	kept := strings.Join(names.SplitASCII(name, "_-"), "-")
	return kept[:min(len(kept), maxToolName-len(checksum))] + checksum
}

func unknownTool(name string, names []string) *incur.Error {
	return &incur.Error{
		Code: incur.CodeCommandNotFound, Message: fmt.Sprintf("unknown tool %.80q", name), Hint: suggest.Hint(name, names),
		Details: map[string]any{"suggestions": suggest.Nearest(name, names)},
	}
}
