// Package output turns data into text for a person, or into JSON, TOON, YAML,
// JSON lines, Markdown or CSV for a program. It can be used on its own.
//
// Every format shows the same ordered JSON value. That value follows the tag
// rules of encoding/json, except that a nil slice is [], a nil map is {}, and
// a time.Duration is a string such as "1m30s".
package output

import (
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/render/textview"
)

// Policy says who is shown a command's data. The zero value inherits from the
// group or app, and in the end means [All].
type Policy uint8

const (
	// All shows the data to people and agents.
	All Policy = iota + 1
	// AgentOnly hides the data from a person, but never errors or next commands.
	AgentOnly
)

// Format is an encoding, spelled as --format takes it.
type Format string

// The formats.
const (
	JSON     Format = render.JSON     // "json"
	JSONL    Format = render.JSONL    // "jsonl"
	TOON     Format = render.TOON     // "toon"
	YAML     Format = render.YAML     // "yaml"
	Markdown Format = render.Markdown // "md"
	CSV      Format = render.CSV      // "csv"
	Text     Format = render.Text     // "text"
)

// Marshal encodes data in format f, ending with a newline. Text has no colour
// and no width limit; a [View] has both.
func Marshal(data any, f Format) ([]byte, error) {
	marshal := jsonx.Marshal
	if f == Text {
		marshal = textview.Marshal
	}
	value, err := marshal(data)
	if err != nil {
		return nil, err
	}
	return (&render.Encoder{Format: string(f)}).Append(nil, value)
}
