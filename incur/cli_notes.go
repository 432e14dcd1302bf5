package incur

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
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
	n.WriteString(info.Paint(term.Bad, "Error ("+term.SafeLine(e.Code)+"):") + " " + term.Safe(headlineOf(e)) + "\n")
	for _, failure := range e.failures {
		n.WriteString("  " + term.SafeLine(failure.Message+" ("+failure.Code+")") + "\n")
	}
	for _, problem := range unsaidFieldErrors(e) {
		n.WriteString("  " + term.SafeLine(problem.message) + "\n")
	}
	for _, advice := range append([]string{retryAdvice(e), ownHint(e)}, hintsOf(e.failures)...) {
		if advice != "" {
			n.WriteString(term.Safe(advice) + "\n")
		}
	}
}

// addMeta words what an envelope would have in its meta.
func (n *notes) addMeta(r response) {
	notices := []string{r.rows, r.meta.Notice}
	switch {
	case !r.meta.More || r.meta.Notice != "" || r.err != nil:
	case r.meta.Total == nil:
		notices = append(notices, "This is one page; there is more.")
	case r.rows == "":
		notices = append(notices, fmt.Sprintf("This is one page; there is more, %d rows in all.", *r.meta.Total))
	}
	for _, name := range slices.Sorted(maps.Keys(r.meta.Upstream.Headers)) {
		notices = append(notices, name+": "+r.meta.Upstream.Headers[name])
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

// failureOnTerminal lays out e for a person: a headline, each problem with its own fix, and how to go on.
func failureOnTerminal(e *Error, info term.Info) string {
	var out strings.Builder
	write := func(lead, indent, text string, tone term.Tone) {
		for _, line := range term.WrapProse(term.Safe(text), info.Width-term.Width(lead), info.Width-len(indent)) {
			out.WriteString(strings.TrimRight(lead+info.Paint(tone, line), " ") + "\n")
			lead = indent
		}
	}
	headline, problems, advice := splitFailure(e)
	write(info.Paint(term.Bad, "Error")+" "+info.Paint(term.Muted, "("+term.SafeLine(e.Code)+"):")+" ", "  ", headline, term.Strong)
	if len(problems) > 0 {
		out.WriteByte('\n')
	}
	for _, p := range problems {
		write("  "+info.Paint(term.Bad, "✗")+" ", "    ", p.message, term.Plain)
		if p.fix != "" {
			write("    ", "    ", p.fix, term.Accent)
		}
	}
	if advice = strings.TrimSpace(retryAdvice(e) + " " + advice); advice != "" {
		out.WriteByte('\n')
		write("  ", "  ", advice, term.Accent)
	}
	if e.parts.usage != "" || e.parts.closing != "" && advice == "" {
		out.WriteByte('\n')
		if e.parts.usage != "" {
			write("  "+info.Paint(term.Strong, "Usage:")+" ", "         ", e.parts.usage, term.Plain)
		}
		write("  ", "  ", e.parts.closing, term.Muted)
	}
	return out.String()
}

type listedProblem struct{ message, fix string }

// splitFailure divides e for a terminal. The problems leave out what the headline already says.
func splitFailure(e *Error) (headline string, problems []listedProblem, advice string) {
	fixes := e.parts.fixes
	if len(e.failures) > 0 {
		return headlineOf(e), listFailures(e), ownHint(e)
	}
	if lines := strings.Split(e.fullMessage(), "\n"); e.Data != nil && len(lines) > 1 && len(e.FieldErrors) == 0 {
		for _, line := range lines {
			problems = append(problems, listedProblem{message: line})
		}
		return partlyDone, problems, e.Hint
	}
	if len(fixes) < 2 || len(fixes) != len(e.FieldErrors) {
		problems = unsaidFieldErrors(e)
		if len(fixes) == 1 && fixes[0] == "" && e.parts.closing != "" {
			return headlineOf(e), problems, ""
		}
		return headlineOf(e), problems, e.Hint
	}
	for i, field := range e.FieldErrors {
		problems = append(problems, listedProblem{message: field.Message})
		if !slices.Contains(fixes[:i], fixes[i]) {
			problems[i].fix = fixes[i]
		}
	}
	return fmt.Sprintf("%s has %d problems, so nothing was run", cmp.Or(e.parts.subject, "the call"), len(problems)), problems, ""
}

func unsaidFieldErrors(e *Error) (problems []listedProblem) {
	for _, field := range e.FieldErrors {
		if !strings.Contains(e.Message, field.Message) {
			problems = append(problems, listedProblem{message: strings.TrimPrefix(field.Path+": "+field.Message, ": ")})
		}
	}
	return problems
}

const partlyDone = "only part of the work was done"

// headlineOf returns e's full message, without the failures that are listed below it.
func headlineOf(e *Error) string {
	before, after, listsThem := e.wordsAroundFailures()
	switch {
	case !listsThem:
		return strings.TrimRight(e.fullMessage(), "\n")
	case holdsSomething(e.Data):
		return before + partlyDone + after
	case len(e.failures) == 1:
		return before + "1 failure" + after
	}
	return fmt.Sprintf("%s%d failures%s", before, len(e.failures), after)
}

// listFailures gives each of e's failures with its code, and each hint once.
func listFailures(e *Error) (problems []listedProblem) {
	given := map[string]bool{}
	for _, failure := range e.failures {
		problem := listedProblem{message: failure.Message + " (" + failure.Code + ")"}
		if !given[failure.Hint] {
			problem.fix, given[failure.Hint] = failure.Hint, true
		}
		problems = append(problems, problem)
	}
	return append(problems, unsaidFieldErrors(e)...)
}

func hintsOf(failures []output.Failure) (hints []string) {
	for _, failure := range failures {
		if failure.Hint != "" && !slices.Contains(hints, failure.Hint) {
			hints = append(hints, failure.Hint)
		}
	}
	return hints
}

// ownHint returns e's hint without those that it has taken from its failures.
func ownHint(e *Error) string {
	hint := e.Hint
	for _, taken := range hintsOf(e.failures) {
		hint = strings.TrimSpace(strings.Replace(hint, taken, "", 1))
	}
	return hint
}

func retryAdvice(e *Error) string {
	if seconds := e.Failure().RetryAfter; seconds > 0 {
		return "Try again in " + (time.Duration(seconds) * time.Second).String() + "."
	}
	return ""
}
