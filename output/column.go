package output

// Column is a field of a result's rows that is worth showing. A command's
// columns are its table in text, and what --brief keeps in any format.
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
