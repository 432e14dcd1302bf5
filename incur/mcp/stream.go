package mcp

import (
	"encoding/json"
	"fmt"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// CodeStreamLimit is the error with which a stream is stopped at
// [Options.StreamLimit]. Middleware and observers see it. So does the caller if
// the command writes, since its work is unfinished; a read-only command
// succeeds, with a notice.
const CodeStreamLimit = "STREAM_LIMIT"

const maxStreamMiB = 16

// collector gathers a stream's items into a JSON list.
type collector struct {
	command  incur.CommandInfo
	limit    int
	progress *reporter // nil if the client asked for none

	list  []byte // without its closing bracket
	count int
}

// add refuses the first item over the limit, so a stream that just fits is whole.
func (c *collector) add(item json.RawMessage) error {
	switch {
	case c.count == c.limit:
		return c.stop(fmt.Sprintf("%d items", c.limit))
	case len(c.list)+len(item) > maxStreamMiB<<20:
		return c.stop(fmt.Sprintf("%d MiB", maxStreamMiB))
	case c.count == 0:
		c.list = append(c.list, '[')
	default:
		c.list = append(c.list, ',')
	}
	c.list, c.count = append(c.list, item...), c.count+1
	if c.progress != nil {
		c.progress.item(item)
	}
	return nil
}

func (c *collector) stop(limit string) error {
	less := "Ask for less"
	if c.command.Effect == incur.ReadOnly {
		less = `Ask for less, as with "_view":{"where":["FIELD=VALUE"],"limit":-20} for the last matches or "limit":0 for their number`
	}
	return &incur.Error{
		Code: CodeStreamLimit, Message: c.command.Name + " was stopped before its end, at the limit of " + limit + " for one MCP call",
		Hint: less + ", or run it on the command line, which has no limit.",
	}
}

const cutShort = "The list is cut short: "

// complete puts the items into the stream's envelope. A failure keeps those sent before it.
func (c *collector) complete(e output.Envelope) output.Envelope {
	isCut := !e.OK && e.Error.Code == CodeStreamLimit
	e.Meta.More = e.Meta.More || isCut
	if isCut && c.command.Effect == incur.ReadOnly {
		e.Meta.Notice = cutShort + e.Error.Message + ". " + e.Error.Hint
		e.OK, e.Error = true, nil
	}
	if c.count > 0 {
		e.Data = append(c.list, ']')
	} else if e.OK {
		e.Data = json.RawMessage("[]")
	}
	return e
}
