package argv

import (
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// part returns a flag for the part that name stands for, as in metadata.name, or nil.
func (s Scope) part(name string) *input.Field {
	whole, path := input.CutWhole(s, name)
	if whole == nil {
		return nil
	}
	part, _ := whole.Part(path) // refusePart says why there is none
	return part
}

// asksForPart reports whether word is the flag of a part.
func (s Scope) asksForPart(word string) bool {
	spelling, _, _ := strings.Cut(word, "=")
	f := s.Owner(spelling)
	return f != nil && f.Whole() != f
}

// canonical returns the one field under which the line gathers the words of f.
func (l *Line) canonical(f *input.Field) *input.Field {
	if f.Whole() == f {
		return f
	}
	if l.partNamed == nil {
		l.partNamed = map[string]*input.Field{}
	}
	if l.partNamed[f.Name] == nil {
		l.partNamed[f.Name], l.parts = f, append(l.parts, f)
	}
	return l.partNamed[f.Name]
}

// attachParts moves the words of each part to the value of its whole flag.
func (l *Line) attachParts() {
	for _, part := range l.parts {
		l.Values.AddPart(part, l.Values[part])
		delete(l.Values, part)
	}
}

// refusePart reports flag if it asks a known flag for a part that it lacks, and returns whether it did.
func (l *Line) refusePart(flag string, scope Scope) bool {
	whole, path := input.CutWhole(scope, strings.TrimPrefix(flag, "--"))
	if whole == nil || whole.Type.IsScalar() { // that is more likely a slip for another flag with a dot
		return false
	}
	_, problem := whole.Part(path)
	l.Values.Offer(whole, input.Raw{Source: input.FromArgv, Broken: true})
	l.report(*problem)
	return true
}

// nearPart returns the flag of the part that an unknown flag may have meant, or "". That
// is --metadata.name for --metdata.name, and for --name and --metadata-name too.
func nearPart(typed string, scope Scope) string {
	if end := strings.IndexAny(typed, ".["); end >= 0 {
		for _, near := range suggest.Nearest(typed[:end], scope.longNames()) {
			if scope.asksForPart(near + typed[end:]) {
				return excerpt.Of(near + typed[end:])
			}
		}
		return ""
	}
	for _, f := range scope {
		if f.Hidden || !f.IsFlag() {
			continue
		}
		for _, part := range f.NamedParts() {
			if key := part.Step[len("."):]; names.Fold(typed) == names.Fold(key) || names.Fold(typed) == names.Fold(f.Name+key) {
				return f.Label() + part.Step
			}
		}
	}
	return ""
}
