package incur

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// notes gathers what a command line says on stderr when it ends.
type notes struct {
	strings.Builder
	info  func() term.Info
	agent bool
}

func (n *notes) addFailure(e *Error) {
	info := n.info()
	if info.Width > 0 {
		n.WriteString(failureOnTerminal(e, info))
		return
	}
	n.WriteString(info.Paint(term.Bad, "Error ("+term.SafeLine(e.Code)+"):") + " " + term.Safe(strings.TrimRight(e.Message, "\n")) + "\n")
	for _, field := range e.FieldErrors {
		if strings.Contains(e.Message, field.Message) {
			continue
		}
		n.WriteString("  " + term.SafeLine(strings.TrimPrefix(field.Path+": "+field.Message, ": ")) + "\n")
	}
	for _, advice := range []string{retryAdvice(e), e.Hint} {
		if advice != "" {
			n.WriteString(term.Safe(advice) + "\n")
		}
	}
}

// addMeta words what an envelope would have in its meta.
func (n *notes) addMeta(r response) {
	notices := []string{r.rows, r.meta.Notice}
	if r.meta.More && r.meta.Notice == "" {
		notices = append(notices, "This is one page; there is more.")
	}
	if r.dryRun && r.err == nil && !n.agent {
		notices = append(notices, "Dry run: nothing was changed.")
	}
	for _, notice := range slices.DeleteFunc(notices, func(s string) bool { return s == "" }) {
		n.WriteString(n.info().Paint(term.Muted, term.SafeLine(notice)) + "\n")
	}
	for i, next := range r.meta.CTA.Commands {
		info := n.info()
		if i == 0 {
			if !n.agent {
				n.WriteString("\n")
			}
			n.WriteString(info.Paint(term.Strong, "Next:") + "\n")
		}
		// As a comment, the description can be pasted along with the command.
		command, comment := info.Paint(term.Accent, next.Command), info.Paint(term.Muted, "# "+term.SafeLine(next.Description))
		switch line := "  " + command + "  " + comment; {
		case next.Description == "":
			n.WriteString("  " + command + "\n")
		case info.Width > 0 && term.Width(line) > info.Width:
			n.WriteString("  " + comment + "\n  " + command + "\n")
		default:
			n.WriteString(line + "\n")
		}
	}
}
