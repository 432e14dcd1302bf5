package term

import (
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Tone is what a piece of text means; this file decides how that looks.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Strong
	Muted
	Accent
	Good
	Warn
	Bad
)

// styles has a renderer of its own with a fixed profile and the 16 ANSI
// colours, so that lipgloss has no reason to query the terminal.
var styles = sync.OnceValue(func() []lipgloss.Style {
	renderer := lipgloss.NewRenderer(io.Discard, termenv.WithProfile(termenv.ANSI))
	renderer.SetColorProfile(termenv.ANSI)
	base := renderer.NewStyle().TabWidth(lipgloss.NoTabConversion)
	return []lipgloss.Style{
		Plain:  base,
		Strong: base.Bold(true),
		Muted:  base.Faint(true),
		Accent: base.Foreground(lipgloss.Color("6")),
		Good:   base.Foreground(lipgloss.Color("2")),
		Warn:   base.Foreground(lipgloss.Color("3")),
		Bad:    base.Foreground(lipgloss.Color("1")).Bold(true),
	}
})

// Paint styles text, which must already be safe, if the stream shows colour.
func (i Info) Paint(tone Tone, text string) string {
	if !i.Color || tone == Plain || tone > Bad {
		return text
	}
	// Line by line, because lipgloss pads a block to its longest line.
	lines := strings.Split(text, "\n")
	for n, line := range lines {
		if line != "" {
			lines[n] = styles()[tone].Render(line)
		}
	}
	return strings.Join(lines, "\n")
}

// Width returns the columns that one line takes, not counting its styles.
func Width(line string) int {
	if isPrintableASCII(line) {
		return len(line)
	}
	return lipgloss.Width(line)
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}
