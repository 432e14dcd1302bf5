package input

import (
	"cmp"
	"slices"
	"strings"
)

// Groups returns the fields of each xor group and of each and group.
func (m *Model) Groups() (xor, and [][]*Field) {
	return m.group(func(f *Field) []string { return f.Xor }), m.group(func(f *Field) []string { return f.And })
}

func (m *Model) group(namesOf func(*Field) []string) [][]*Field {
	var names []string
	var groups [][]*Field
	for _, f := range m.Fields {
		for _, name := range namesOf(f) {
			if i := slices.Index(names, name); i >= 0 {
				groups[i] = append(groups[i], f)
			} else {
				names, groups = append(names, name), append(groups, []*Field{f})
			}
		}
	}
	return groups
}

// chosen returns the fields that a caller has set. A boolean set to false is
// not chosen, so that JSON input may spell out every key.
func chosen(group []*Field, values Values) []*Field {
	return slices.DeleteFunc(slices.Clone(group), func(f *Field) bool {
		raw, given := values[f]
		if !given || f.Type.Kind != Bool {
			return !given
		}
		on, ok := ParseBool(cmp.Or(string(raw.JSON), raw.LastWord()))
		return ok && !on
	})
}

// hasChosenRival reports whether f's default must give way to another of its xor group.
func (m *Model) hasChosenRival(f *Field, values Values) bool {
	if len(f.Xor) == 0 {
		return false
	}
	xor, _ := m.Groups()
	return slices.ContainsFunc(xor, func(group []*Field) bool { return slices.Contains(group, f) && len(chosen(group, values)) > 0 })
}

// yieldToGreaterSource lets a flag overrule its rival in a variable or the
// config file, as it would overrule its own value there. A server's caller cannot overrule a local one.
func (m *Model) yieldToGreaterSource(values Values, host Host) {
	xor, _ := m.Groups()
	for _, group := range xor {
		rivals := chosen(group, values)
		var greatest Source
		for _, f := range rivals {
			greatest = max(greatest, values[f].Source)
		}
		for _, f := range rivals {
			isProtected := f.Local && host.Served && greatest.isCallersJSON()
			if values[f].Source < greatest && !isProtected {
				delete(values, f)
			}
		}
	}
}

func (b *binder) checkGroups(m *Model, values Values) {
	xor, and := m.Groups()
	for _, group := range xor {
		switch set := chosen(group, values); {
		case len(set) > 1:
			b.report(b.place(set[1], values[set[1]]), Problem{
				Message: b.labels(set, " and ") + " cannot be used together", Expected: "only one of " + b.labels(group, ", "),
			})
		case len(set) == 0 && slices.ContainsFunc(group, func(f *Field) bool { return f.Required && !f.HasDefault }):
			b.report(b.place(group[0], Raw{}), Problem{
				Message: b.labels(group, " or ") + " is required", Expected: "one of " + b.labels(group, ", "), Missing: group[0],
			})
		}
	}
	for _, group := range and {
		set := chosen(group, values)
		for _, f := range group {
			if len(set) > 0 && !slices.Contains(set, f) && !f.HasDefault && !f.Required {
				b.report(b.place(f, Raw{}), Problem{
					Message: f.LabelFor(b.host.Served) + " is required with " + b.labels(set, " and "), Expected: f.Expected(), Missing: f,
				})
			}
		}
	}
}

func (b *binder) labels(fields []*Field, separator string) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.LabelFor(b.host.Served)
	}
	return strings.Join(names, separator)
}

// Rules describes f's xor and and groups, with name giving each field's name.
func (m *Model) Rules(f *Field, name func(*Field) string) []string {
	if len(f.Xor)+len(f.And) == 0 { // Finding the groups reads every field.
		return nil
	}
	var rules []string
	add := func(rule string, group []*Field) {
		var others []string
		for _, other := range group {
			if other != f {
				others = append(others, name(other))
			}
		}
		if len(others) > 0 && len(others) < len(group) {
			rules = append(rules, rule+strings.Join(others, ", "))
		}
	}
	xor, and := m.Groups()
	for _, group := range xor {
		if f.Required {
			add("either this or ", group)
		} else {
			add("not with ", group)
		}
	}
	for _, group := range and {
		add("needs ", group)
	}
	return rules
}
