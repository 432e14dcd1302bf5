package input

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Part is the value of a flag from [Field.Part].
type Part struct {
	Field *Field
	Raw
}

// AddPart lays the value of part over whatever its whole flag has, or is later offered by a lesser source.
func (v Values) AddPart(part *Field, raw Raw) {
	held, given := v[part.whole]
	if given && held.Parts == nil {
		held = Raw{Under: new(held), Broken: held.Broken}
	}
	held.Source, held.Parts, held.Broken = raw.Source, append(held.Parts, Part{part, raw}), held.Broken || raw.Broken
	v[part.whole] = held
}

// joinParts gives each of fields that has parts the JSON of its whole value.
func (b *binder) joinParts(fields []*Field, values Values) {
	for _, f := range fields {
		raw := values[f]
		if raw.Parts == nil || raw.Broken {
			continue
		}
		before := len(b.problems)
		var changes []change
		if raw.Under != nil {
			// The parts are checked alone, so what is wrong with the whole is the fault of what lay under them.
			raw.Origin, changes = raw.Under.Origin, []change{{value: b.asJSON(f, *raw.Under)}}
		} else if f.HasDefault {
			changes = []change{{value: f.JSON(f.defaultRaw())}}
		}
		for _, part := range raw.Parts {
			if part.JSON != "" {
				b.checkAlone(part.Field, part.Raw)
			}
			changes = append(changes, change{part.Field.steps, b.asJSON(part.Field, part.Raw)})
		}
		if len(b.problems) == before && !b.full() {
			raw.JSON = b.overlay("", changes, place{key: f.Key, name: f.Label(), source: raw.Source})
		}
		raw.Broken = len(b.problems) > before || b.full()
		values[f] = raw
	}
}

// asJSON returns the JSON of raw, or nothing after it has reported a bad word.
func (b *binder) asJSON(f *Field, raw Raw) jsonx.Value {
	switch {
	case raw.JSON != "":
		return raw.JSON
	case f.Type.Leaf().Kind != Bytes && slices.ContainsFunc(raw.Words, func(word string) bool { return !utf8.ValidString(word) }):
		at := b.place(f, raw)
		b.report(at, Problem{Message: at.label() + " must be valid UTF-8", Expected: "UTF-8"})
		return ""
	case !b.checkAlone(f, raw):
		return ""
	case f.Type.isFileMode(): // as a number it would look like a slip
		return jsonx.Quote(raw.LastWord())
	}
	return f.JSON(raw)
}

// checkAlone checks a value that parts may yet complete, and reports whether it is sound.
func (b *binder) checkAlone(f *Field, raw Raw) bool {
	open := *f
	open.Limits = slices.DeleteFunc(slices.Clone(f.Limits), Limit.OnCollection)
	alone := binder{host: Host{SkipValidate: true, Warn: b.host.Warn}}
	alone.assign(reflect.New(f.Type.Go).Elem(), &open, raw, b.place(f, raw))
	problems := slices.DeleteFunc(alone.problems, func(p Problem) bool { return p.Missing != nil })
	b.problems = append(b.problems, problems[:min(len(problems), MaxProblems-len(b.problems))]...)
	return len(problems) == 0
}

// change sets the value that steps lead to.
type change struct {
	steps []step
	value jsonx.Value
}

// overlay returns base with the changes made. A deeper change wins over one to what holds it.
func (b *binder) overlay(base jsonx.Value, changes []change, at place) jsonx.Value {
	var order []step
	inner := map[step][]change{}
	for _, c := range changes {
		if len(c.steps) == 0 {
			base = c.value
			continue
		}
		first := c.steps[0]
		if inner[first] == nil {
			order = append(order, first)
		}
		inner[first] = append(inner[first], change{c.steps[1:], c.value})
	}
	if len(order) == 0 {
		return base
	}
	kind := base.Kind()
	for _, s := range order {
		needed := jsonx.Object
		if s.isIndex {
			needed = jsonx.Array
		}
		if kind != needed && kind != jsonx.Null {
			b.report(at, Problem{
				Message:  fmt.Sprintf("%s is %s, so it has no part %q", at.label(), article(kind.String()), excerpt.Of(s.key)),
				Expected: needed.String(), Received: kind.String(),
			})
			return "null"
		}
		kind = needed
	}
	if kind == jsonx.Array {
		return b.overlayItems(base, inner, at)
	}
	var all jsonx.Builder
	for key, member := range base.Members() {
		all.Set(key, b.overlay(member, inner[step{key: key}], at.member(key)))
		delete(inner, step{key: key})
	}
	for _, s := range order {
		if inner[s] != nil {
			all.Set(s.key, b.overlay("", inner[s], at.member(s.key)))
		}
	}
	return all.Object()
}

func (b *binder) overlayItems(base jsonx.Value, inner map[step][]change, at place) jsonx.Value {
	var all jsonx.Builder
	items, pending := slices.Collect(base.Items()), maps.Clone(inner)
	for i := 0; i < len(items) || len(pending) > 0; i++ {
		index := step{strconv.Itoa(i), true}
		var held jsonx.Value
		if i < len(items) {
			held = items[i]
		} else if pending[index] == nil {
			b.report(at.item(i), Problem{
				Message: at.item(i).label() + " is missing, though a later item is given", Expected: "indexes from 0, with no gap",
				Hint: `Number the items from 0. If the number is an object's key, put it in double quotes.`,
			})
			break
		}
		all.Add(b.overlay(held, pending[index], at.item(i)))
		delete(pending, index)
	}
	return all.Array()
}
