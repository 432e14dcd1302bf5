package incur

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/output"
)

// refusal turns the problems of r into one error. If the config file has any, they are reported alone.
func (a *tool) refusal(r *request, problems []input.Problem, configPath string) error {
	inConfig := slices.DeleteFunc(slices.Clone(problems), func(p input.Problem) bool { return p.Source != input.FromConfig })
	if len(inConfig) > 0 {
		listed := listProblems(inConfig)
		e := configError(r, configPath, listed.Message, listed.Hint)
		e.FieldErrors, e.parts = listed.FieldErrors, refusalParts{subject: configPath, fixes: listed.parts.fixes}
		return e
	}
	if own, ok := errors.AsType[*Error](problems[0].Err); ok && own != nil && len(problems) == 1 {
		return problems[0].Err
	}
	e := listProblems(problems)
	if r.served {
		e.Hint = cmp.Or(e.Hint, "See the command's input schema.")
		return e
	}
	n := r.target
	if !n.isCommand() {
		n = a.root
	} else if slices.ContainsFunc(problems, isAboutShape) {
		page, _ := a.commandPage(n, false) // it has been called, so it has no fault
		e.parts.usage = page.Usage
	}
	e.parts.closing = cmp.Or(r.advice, a.helpHint(n))
	e.Hint = cmp.Or(strings.TrimSpace(e.Hint+" "+r.advice), e.parts.closing)
	return e
}

// isAboutShape reports a problem that the usage line helps with: something missing, or a word too many.
func isAboutShape(p input.Problem) bool {
	return p.Missing != nil && !p.Missing.IsSecret() || p.Path == "" && p.Source == input.FromArgv
}

// refusalParts are what a terminal shows apart, and an envelope joins in its message and hint.
type refusalParts struct {
	// subject is the file at fault, or "" for the call.
	subject string
	// fixes has one for each field error.
	fixes          []string
	usage, closing string
}

// maxProblemText bounds a message or hint, in case it quotes input that has not been shortened.
const maxProblemText = 2000

func shortened(p input.Problem) input.Problem {
	p.Path, p.Received, p.Hint = excerpt.UpTo(maxProblemText, p.Path), excerpt.Of(p.Received), excerpt.UpTo(maxProblemText, p.Hint)
	if p.Err == nil { // or it is the author's
		p.Message = excerpt.UpTo(maxProblemText+len(p.Expected)*2, p.Message)
	}
	return p
}

func listProblems(problems []input.Problem) *Error {
	const maxInMessage = 5
	e := &Error{Code: CodeValidation}
	var messages, hints []string
	for i, p := range problems[:min(len(problems), input.MaxProblems)] {
		p = shortened(p)
		e.FieldErrors = append(e.FieldErrors, output.FieldError{Path: p.Path, Message: p.Message, Expected: p.Expected, Received: p.Received})
		e.Cause, e.parts.fixes = errors.Join(e.Cause, p.Err), append(e.parts.fixes, p.Hint)
		if i >= maxInMessage {
			continue
		}
		messages = append(messages, p.Message)
		switch {
		case p.Hint == "" || slices.Contains(e.parts.fixes[:i], p.Hint):
		case len(problems) > 1 && p.Received != "":
			hints = append(hints, fmt.Sprintf("For %q: %s", p.Received, p.Hint))
		default:
			hints = append(hints, p.Hint)
		}
	}
	if more := len(e.FieldErrors) - len(messages); more > 0 {
		messages = append(messages, fmt.Sprintf("and %d more", more))
	}
	e.Message, e.Hint = strings.Join(messages, "; "), strings.Join(hints, " ")
	return e
}

// inJSONTerms rewords problems with the built-in flags for a server's caller, who has keys instead.
func (a *tool) inJSONTerms(problems []input.Problem) []input.Problem {
	if len(problems) == 0 {
		return nil
	}
	names := []string{"--dry-run", "dryRun", "--filter-output", "the filter", "--token-limit", "the token limit", "--token-offset", "the token offset"}
	for _, f := range a.viewFields() {
		names = append(names, f.Label(), view.Key+"."+f.Key)
	}
	terms := strings.NewReplacer(names...)
	for i := range problems {
		p := &problems[i]
		subject, rest, _ := strings.Cut(p.Message, " ") // the rest may quote the caller
		p.Message, p.Expected, p.Hint = terms.Replace(subject)+" "+rest, terms.Replace(p.Expected), terms.Replace(p.Hint)
	}
	return problems
}
