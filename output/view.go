package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/internal/term"
)

// Tone is what a piece of text means, and so how it is coloured.
type Tone uint8

// The tones.
const (
	Strong = Tone(term.Strong) // bold
	Muted  = Tone(term.Muted)  // faint
	Accent = Tone(term.Accent) // cyan
	Good   = Tone(term.Good)   // green
	Warn   = Tone(term.Warn)   // yellow
	Bad    = Tone(term.Bad)    // bold red
)

// Paint gives text the tone t, for use as an argument of [View.Line] or of a call's Say.
func (t Tone) Paint(text string) Styled { return Styled{textview.NewStyled(text, term.Tone(t))} }

// Styled is text with a tone, which it keeps as a field of a result too. It is
// plain text wherever colour is off.
type Styled struct{ styled }

type styled = textview.Styled

// String returns the text without colour.
func (s Styled) String() string {
	text, _ := textview.Parts(s.styled)
	return text
}

// MarshalText returns the text without colour.
func (s Styled) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// View gathers text for a person. It spells out control characters in
// whatever it is given, so that data cannot drive the terminal. The zero value
// has no colour and no width limit.
type View struct {
	// Width is the number of columns to fill, or 0 for no limit.
	Width int
	Color bool

	text []byte
	// written is what Write has been given since anything else was added. It may end within a character.
	written []byte
	err     error
}

// Line adds a line, formatted as by fmt.Sprintf. [Styled] arguments keep their tone.
func (v *View) Line(format string, a ...any) {
	v.flush()
	// Styles go in after the text is made safe, where their markers stand.
	var painted []string
	marked := slices.Clone(a)
	for i, arg := range a {
		if styled, ok := arg.(Styled); ok && v.Color {
			marked[i] = marker{styled, &painted}
		}
	}
	parts := strings.Split(term.Safe(fmt.Sprintf(format, marked...)), markerText)
	if len(parts) != len(painted)+1 { // the text has markers of its own
		parts, painted = []string{term.Safe(fmt.Sprintf(format, a...))}, nil
	}
	for i, text := range painted {
		v.text = append(append(v.text, parts[i]...), text...)
	}
	v.text = append(append(v.text, strings.TrimSuffix(parts[len(painted)], "\n")...), '\n')
}

// Data adds the standard text of data: fields, sections and tables.
func (v *View) Data(data any) {
	v.flush()
	value, err := textview.Marshal(data)
	if err != nil {
		v.err = err
		return
	}
	v.text = textview.Append(v.text, value, textview.Options{Info: term.Info{Width: v.Width, Color: v.Color}})
}

// Write adds text as it is, but for control characters other than line feeds and tabs. It never fails.
func (v *View) Write(p []byte) (int, error) {
	v.written = append(v.written, p...)
	return len(p), nil
}

func (v *View) flush() { v.text, v.written = append(v.text, term.Safe(string(v.written))...), nil }

// Bytes returns the text so far, and the error if some data could not be encoded.
func (v *View) Bytes() ([]byte, error) {
	v.flush()
	return v.text, v.err
}

const markerText = "\uFDD0" // a noncharacter, meant for a program's internal use

type marker struct {
	Styled
	painted *[]string
}

func (m marker) Format(f fmt.State, verb rune) {
	text, tone := textview.Parts(m.styled)
	text = term.Safe(fmt.Sprintf(fmt.FormatString(f, verb), text))
	*m.painted = append(*m.painted, term.Info{Color: true}.Paint(tone, text))
	fmt.Fprint(f, markerText)
}
