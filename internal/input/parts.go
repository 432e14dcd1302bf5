package input

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// This file finds the part of a value that a flag such as --metadata.name stands for.
//
//	path = { "." key | "." '"' key '"' | "[" key "]" }
//
// Unlike a path into a result, it cannot be split without the type: the type
// says whether a number is an index, and whether a dot belongs to a map's key.

// step leads to an object's member, or to a list's item.
type step struct {
	key     string // an index is in decimal
	isIndex bool
}

// CutWhole returns the flag that name, which has no dashes, asks for a part of, and
// the path to that part. The flag with the longest name wins. It is nil if there is none.
func CutWhole(fields []*Field, name string) (whole *Field, path string) {
	if !strings.ContainsAny(name, ".[") {
		return nil, ""
	}
	for _, f := range fields {
		if !f.IsFlag() || f.IsBuiltin() {
			continue
		}
		for _, spelling := range append([]string{f.Name}, f.Aliases...) {
			rest, found := cutStart(name, spelling)
			if found && rest != "" && (whole == nil || len(rest) < len(path)) {
				whole, path = f, rest
			}
		}
	}
	return whole, path
}

// cutStart removes start from text, if the text ends there or goes on with a further key.
func cutStart(text, start string) (rest string, found bool) {
	rest, found = strings.CutPrefix(text, start)
	return rest, found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Part returns a flag for the part of f's value at path, or else why there is no such part.
func (f *Field) Part(path string) (*Field, *Problem) {
	part := f
	for rest := path; rest != ""; {
		next, after, problem := part.enter(rest)
		if problem != nil {
			typed := excerpt.Of(f.Label() + path)
			problem.Path, problem.Received = cmp.Or(problem.Path, part.Key), typed
			problem.Message = "unknown flag " + typed + ": " + problem.Message
			return nil, problem
		}
		part, rest = next, after
	}
	return part, nil
}

// Whole returns the flag that f is a part of, or else f.
func (f *Field) Whole() *Field { return cmp.Or(f.whole, f) }

// pathKey is the first key of a path, and the rest of that path.
type pathKey struct {
	text, rest         string
	isQuoted, isClosed bool // isClosed is set if quotes or brackets say where it ends
}

// cutKey reads the first key of path. It fails for a quote or bracket that is not closed, or that text follows.
func cutKey(path string) (key pathKey, ok bool) {
	switch body := path[1:]; {
	case strings.HasPrefix(body, `"`):
		quoted, err := strconv.QuotedPrefix(body)
		key.text, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		key.rest, key.isQuoted, key.isClosed, ok = body[len(quoted):], true, true, err == nil
		if ok && path[0] == '[' {
			key.rest, ok = strings.CutPrefix(key.rest, "]")
		}
	case path[0] == '[':
		key.text, key.rest, ok = strings.Cut(body, "]")
		key.isClosed = true
	default:
		end := strings.IndexAny(body+".", ".[")
		key.text, key.rest, ok = body[:end], body[end:], true
	}
	_, endsHere := cutStart(key.rest, "")
	return key, ok && endsHere
}

// enter returns the part of f that path begins with, and the rest of path.
func (f *Field) enter(path string) (part *Field, rest string, problem *Problem) {
	in := f.contents()
	key, ok := cutKey(path)
	index, notIndex := strconv.ParseUint(key.text, 10, 31)
	switch {
	case in.isEmpty():
		return nil, "", &Problem{Message: f.Label() + " has no parts", Expected: f.Label(), Hint: "Give its value as " + f.Label() + "=VALUE"}
	case !ok:
		return nil, "", &Problem{Message: "a quote or bracket does not enclose a whole key", Expected: f.Label() + "[KEY]"}
	case key.text == "" && !key.isQuoted && (key.isClosed || key.rest == "" || in.other == nil || !in.other.endsPaths()):
		return nil, "", &Problem{Message: "a key is missing after " + f.Label(), Expected: f.PartsForm()}
	case !key.isClosed && strings.HasSuffix(key.text, `\`):
		return nil, "", &Problem{Message: "a backslash escapes no dot", Expected: f.Label() + "[KEY]", Hint: "Put a key that has dots in brackets, as in " + f.Label() + "[a.b]"}
	case len(f.steps) >= jsonx.MaxDepth:
		return nil, "", &Problem{Message: fmt.Sprintf("it is deeper than the limit of %d levels", jsonx.MaxDepth), Expected: "fewer keys"}
	case in.item != nil && notIndex == nil && !key.isQuoted:
		return f.child(step{strconv.FormatUint(index, 10), true}, in.item), key.rest, nil
	}
	if member, rest := in.member(key, path); member != nil {
		return f.child(step{key: member.Key}, member), rest, nil
	}
	switch {
	case in.other != nil:
		key = in.other.widen(key, path)
		return f.child(step{key: key.text}, in.other), key.rest, nil
	case in.isUnsealed && key.isQuoted:
		part = f.child(step{key: key.text}, freeValue())
		part.Name = f.Name + "." + strconv.Quote(key.text)
		return part, key.rest, nil
	case len(in.members) == 0:
		meant := excerpt.Of(f.Label() + ".0" + path)
		return nil, "", &Problem{Message: f.Label() + " is a list, so an index must follow", Expected: meant, Hint: "Did you mean " + meant + "?"}
	}
	return nil, "", f.unknownMember(in, key)
}

// member returns the declared member that path begins with, and the rest of path.
// A key that has dots of its own wins over a shorter one.
func (in contents) member(key pathKey, path string) (found *Field, rest string) {
	found, rest = byKey(in.members, key.text), key.rest
	for _, m := range in.members {
		if after, begins := cutStart(path[1:], m.Key); begins && !key.isClosed && len(after) < len(rest) {
			found, rest = m, after
		}
	}
	if found == nil && in.other == nil && !key.isQuoted {
		found = Respelled(in.members, key.text, func(m *Field) []string { return []string{m.Key, cmp.Or(m.Name, m.Key)} })
	}
	return found, rest
}

// endsPaths reports whether no key can follow that of a map whose values f describes.
func (f *Field) endsPaths() bool {
	return f.Type.Kind == List && f.Type.Elem.IsScalar() || f.contents().isEmpty()
}

// widen lets the key of a map, whose values f describes, take in the dots that lead to no part of a value.
func (f *Field) widen(key pathKey, path string) pathKey {
	if key.isClosed || key.rest == "" {
		return key
	}
	if f.endsPaths() {
		return pathKey{text: path[1:]}
	}
	in := f.contents()
	for in.other == nil && in.item == nil && strings.HasPrefix(key.rest, ".") {
		next, _ := cutKey(key.rest)
		if member, _ := in.member(next, key.rest); member != nil || next.isClosed || next.rest == "" {
			break
		}
		key.text, key.rest = key.text+"."+next.text, next.rest
	}
	return key
}

func (f *Field) unknownMember(in contents, key pathKey) *Problem {
	var known []string
	for _, m := range in.members {
		if !m.Hidden {
			known = append(known, m.Key)
		}
	}
	name := excerpt.Of(key.text)
	p := &Problem{Path: f.Key + "." + name, Message: fmt.Sprintf("%s has no key %q", f.Label(), name), Expected: OneOf(known, "no keys")}
	switch near := suggest.Nearest(key.text, known); {
	case len(near) > 0:
		p.Hint = "Did you mean " + excerpt.Of(f.Label()+"."+near[0]+key.rest) + "?"
	case in.isUnsealed:
		p.Hint = fmt.Sprintf("Known here: %s. To send another key, write '%s.%q'", strings.Join(known, ", "), f.Label(), name)
	default:
		p.Hint = "Known here: " + strings.Join(known, ", ") + "."
	}
	return p
}

// child returns a flag for the part of f that s leads to, and that of describes.
func (f *Field) child(s step, of *Field) *Field {
	part := &Field{
		GoName: f.GoName, Name: f.Name + "." + s.key, Key: f.Key + "." + s.key, Type: of.Type, Help: of.Help,
		Path: of.Path, Enum: of.Enum, enumValues: of.enumValues, Layout: of.Layout, Sep: usualSeparator(of.Type),
		Limits: slices.DeleteFunc(slices.Clone(of.Limits), Limit.OnCollection), // further parts may yet fill it
		whole:  f.Whole(), steps: append(slices.Clip(f.steps), s),
	}
	if s.isIndex {
		part.Key = f.Key + "[" + s.key + "]"
	} else if strings.ContainsAny(s.key, `.["\`) || strings.Trim(s.key, "0123456789") == "" {
		part.Name = f.Name + "." + strconv.Quote(s.key)
	}
	if f.Type.holdsLists() { // KEY=VALUE splits no such value either
		part.Sep = 0
	}
	if of.Type.Kind == Any && of.Type.union == nil {
		part.Type = freeValue().Type
	}
	return part
}

// PartsForm shows how a part of the flag f is written, as in --labels.KEY. It is empty if that is not worth knowing.
func (f *Field) PartsForm() string {
	switch t := f.Type; {
	case !f.IsFlag():
	case t.mayBeObject():
		return f.Label() + ".KEY"
	case t.Kind == List && t.Elem.mayBeObject():
		return f.Label() + ".0.KEY"
	}
	return ""
}

func (t *Type) mayBeObject() bool {
	return t.Kind == Map || t.Kind == Object || t.Kind == Any && t.admits("{}")
}

// NamedPart is a part that its type knows by name.
type NamedPart struct {
	// Step is what a path gains by entering it, such as ".name" or ".0".
	Step string
	*Field
}

// NamedParts returns the members of f's value that are worth offering, or the first item of a list that has such.
func (f *Field) NamedParts() []NamedPart {
	var parts []NamedPart
	in := f.contents()
	for _, m := range in.members {
		if !m.Hidden && !m.Deprecated {
			parts = append(parts, NamedPart{"." + m.Key, f.child(step{key: m.Key}, m)})
		}
	}
	if in.item != nil && len(in.item.contents().members) > 0 {
		parts = append(parts, NamedPart{".0", f.child(step{"0", true}, in.item)})
	}
	return parts
}
