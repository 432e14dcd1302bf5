package output

import (
	"encoding/json"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Column is a field of a result's rows that is worth showing. A command's
// columns are its table in text, or the fields of one object, and what --brief keeps in any format.
type Column struct {
	// Path leads into a row by JSON names, as in "net.ipv4.ip". It goes into every item of a list.
	Path string
	// Title heads the column in text. It defaults to Path.
	Title string
	// As is how text shows the value.
	As Form
	// Tones colours a cell by its value, as JSON has it. Tone colours any other.
	Tones map[string]Tone
	Tone  Tone
	// Section is a heading under which the text of one object shows the field. A table has no sections.
	Section string
	// OnRequest leaves the column out, of --brief too, unless --fields has its Title or Path.
	OnRequest bool
	// Text computes what text shows from the value at Path, or from the whole row if Path is empty. It is
	// not called for a missing value or null. Tones then go by its result. [Computed] makes one.
	Text func(value json.RawMessage) (string, error)
}

// Computed returns a [Column.Text] that decodes the value into a T for text. T may
// be the row's own type, or a struct with only the fields that text needs.
func Computed[T any](text func(value T) string) func(json.RawMessage) (string, error) {
	return func(encoded json.RawMessage) (string, error) {
		var value T
		if err := jsonx.Unmarshal(encoded, &value); err != nil {
			return "", err
		}
		return text(value), nil
	}
}

// Form is a way to show a value to a person. The zero value shows it as any text does.
type Form uint8

const (
	// AsAge shows a time, or seconds since 1970, as "3h ago". A pipe gets the value itself.
	AsAge Form = iota + 1
	// AsSize shows a number of bytes as "1.2 MB".
	AsSize
	// AsSeconds shows a number of seconds as "3.2s".
	AsSeconds
)
