package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
)

var (
	titleKey     incur.Key[string]
	openWorldKey incur.Key[bool]
	// showsContentKey marks a command whose results may hold images and links, whatever its schema says.
	showsContentKey incur.Key[bool]
)

// Title is an annotation of a command: the name under which a client shows its tool to people.
func Title(title string) incur.Annotation { return titleKey.Annotate(title) }

// OpenWorld is an annotation of a command or group: whether it deals with things outside
// a closed domain, as a web search does. Without it clients assume so.
func OpenWorld(open bool) incur.Annotation { return openWorldKey.Annotate(open) }

// hints leaves out destructiveHint for a command that writes: false would promise that it only adds.
func hints(command incur.CommandInfo) *sdk.ToolAnnotations {
	h := &sdk.ToolAnnotations{ReadOnlyHint: command.Effect == incur.ReadOnly, IdempotentHint: command.Idempotent}
	if command.Effect == incur.Destructive {
		h.DestructiveHint = new(true)
	}
	if open, said := openWorldKey.Of(command); said {
		h.OpenWorldHint = &open
	}
	return h
}
