package incur

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// noteFailure words a failure for stderr.
func (c *cli) noteFailure(notes *strings.Builder, e *Error) {
	info := c.screen.Info()
	notes.WriteString(info.Paint(term.Bad, "Error ("+term.SafeLine(e.Code)+"):") + " " + term.Safe(strings.TrimRight(e.Message, "\n")) + "\n")
	for _, field := range e.FieldErrors {
		if strings.Contains(e.Message, field.Message) {
			continue
		}
		notes.WriteString("  " + term.SafeLine(strings.TrimPrefix(field.Path+": "+field.Message, ": ")) + "\n")
	}
	if e.Hint != "" {
		notes.WriteString(term.Safe(e.Hint) + "\n")
	}
}

// noteMeta words for stderr what an envelope would have in its meta.
func (c *cli) noteMeta(notes *strings.Builder, a answer) {
	notices := []string{a.rows, a.meta.Notice}
	if c.call.DryRun && a.err == nil && !c.agent {
		notices = append(notices, "Dry run: nothing was changed.")
	}
	for _, notice := range slices.DeleteFunc(notices, func(s string) bool { return s == "" }) {
		notes.WriteString(c.screen.Info().Paint(term.Muted, notice) + "\n")
	}
	for i, next := range a.meta.CTA.Commands {
		info := c.screen.Info()
		if i == 0 {
			if !c.agent {
				notes.WriteString("\n")
			}
			notes.WriteString(info.Paint(term.Strong, "Next:") + "\n")
		}
		// As a comment, the description can be pasted along with the command.
		command, comment := info.Paint(term.Accent, next.Command), info.Paint(term.Muted, "# "+term.SafeLine(next.Description))
		switch line := "  " + command + "  " + comment; {
		case next.Description == "":
			notes.WriteString("  " + command + "\n")
		case info.Width > 0 && term.Width(line) > info.Width:
			notes.WriteString("  " + comment + "\n  " + command + "\n")
		default:
			notes.WriteString(line + "\n")
		}
	}
}
