package surface

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// compareInputs matches flags and secrets by any of their names, and arguments by their names or else their places.
func (d *differ) compareInputs(oldCommand, newCommand Command) (found findings) {
	before, after := d.before.inputOf(oldCommand), d.after.inputOf(newCommand)
	as := inputRole
	if oldCommand.Request != nil && newCommand.Request != nil {
		as = requestRole
	}
	// nameNow holds the new name of each Param that is still there.
	nameNow := map[string]string{}
	pairUp := func(kind string, olds, news []Param, match func(i int) int) {
		kept := map[int]bool{}
		for i, old := range olds {
			j := match(i)
			if j < 0 {
				found.add(true, "the %s %s is gone", kind, old.Name)
				continue
			}
			kept[j], nameNow[old.Name] = true, news[j].Name
			found = append(found, d.compareParams(old, news[j], as)...)
			if as == requestRole {
				found = append(found, comparePlaces(old, news[j])...)
			}
		}
		for j, now := range news {
			switch {
			case kept[j]:
			case now.Required:
				found.add(true, "the %s %s is new, and required", kind, now.Name)
			default:
				found.add(false, "the %s %s is new", kind, now.Name)
				found = append(found, d.compareWithOtherKeys(before, now, as)...)
			}
		}
	}
	pairUp("argument", before.Arguments, after.Arguments, func(i int) int {
		j := slices.Index(names(after.Arguments), before.Arguments[i].Name)
		if j >= 0 && j != i {
			found.add(true, "the argument %s moved from place %d to %d", before.Arguments[i].Name, i+1, j+1)
		}
		if j < 0 && i < len(after.Arguments) && !slices.Contains(names(before.Arguments), after.Arguments[i].Name) {
			return i // it is renamed
		}
		return j
	})
	pairUp("flag", before.Flags, after.Flags, func(i int) int {
		return slices.IndexFunc(after.Flags, func(p Param) bool { return slices.Contains(p.spellings(), before.Flags[i].Name) })
	})
	pairUp("secret", before.Secrets, after.Secrets, func(i int) int {
		return slices.IndexFunc(after.Secrets, func(p Param) bool {
			return slices.Contains(p.Variables, strings.TrimPrefix(before.Secrets[i].Name, "$"))
		})
	})
	found.ability(before.OtherKeys != nil, after.OtherKeys != nil, "further JSON keys are no longer taken", "further JSON keys are now taken")
	if before.OtherKeys != nil && after.OtherKeys != nil {
		found = append(found, d.schemas.compare("further JSON keys", pair{before.otherKeys(), after.otherKeys(), as})...)
	}
	if as == requestRole {
		found = append(found, compareBodyNeeds(before, after)...)
	}
	if newCommand.WholeInput != nil && found.breakCount() == 0 { // or it would repeat them
		whole := d.schemas.compare("the input", pair{oldCommand.wholeInput(), jsonx.Value(newCommand.WholeInput), as})
		found = append(found, slices.DeleteFunc(whole, func(f finding) bool { return !f.breaks })...)
	}
	return append(found, compareRules(before, after, nameNow)...)
}

// wholeInput returns c's WholeInput, or else puts one together from its Params.
func (c Command) wholeInput() jsonx.Value {
	if c.WholeInput != nil {
		return jsonx.Value(c.WholeInput)
	}
	var properties, required jsonx.Builder
	for _, p := range slices.Concat(c.Arguments, c.Flags) {
		key := p.Key
		if p.Sent != nil {
			key = p.Sent.Name
		}
		if key == "" || p.Sent != nil && p.Sent.In != InBody {
			continue
		}
		properties.Set(key, p.schema())
		if p.Required || p.isNeeded() {
			required.Add(jsonx.Quote(key))
		}
	}
	return `{"type":"object","properties":` + properties.Object() + `,"required":` + required.Array() + `,"additionalProperties":` + cmp.Or(c.otherKeys(), "false") + `}`
}

func (in Input) otherKeys() jsonx.Value { return schemaOf(in.OtherKeys, in.FullOtherKeys) }

func (p Param) schema() jsonx.Value { return schemaOf(p.Schema, p.FullSchema) }

// compareWithOtherKeys checks a new Param whose key a caller could already give, as a further one.
func (d *differ) compareWithOtherKeys(before Input, now Param, as role) findings {
	if before.OtherKeys == nil || now.Key == "" {
		return nil
	}
	name := "the further JSON key " + now.Key
	found := d.schemas.compare(name, pair{before.otherKeys(), now.schema(), as})
	if as == requestRole && now.Sent != nil && (now.Sent.In != InBody || now.Sent.Name != now.Key) {
		found.add(true, "%s was sent in the body, and is now %s", name, now.Sent.where())
	}
	return found
}

func (p Param) spellings() []string { return append([]string{p.Name}, p.Aliases...) }

func names(params []Param) []string {
	var all []string
	for _, p := range params {
		all = append(all, p.Name)
	}
	return all
}

func (d *differ) compareParams(before, after Param, as role) (found findings) {
	name := strings.ReplaceAll(before.Name, "%", "%%")
	if strings.HasPrefix(before.Name, "-") {
		found.members(before.spellings(), after.spellings(), "the spelling %s of "+name+" is %s")
	}
	found.members(before.Variables, after.Variables, "the variable %s of "+name+" is %s")
	if was, is := shared(before.Variables, after.Variables), shared(after.Variables, before.Variables); !slices.Equal(was, is) {
		found.add(true, "the variables of %s are now read in the order %s", before.Name, strings.Join(is, ", "))
	}
	switch {
	case before.Key == after.Key:
	case before.Key == "":
		found.add(false, "%s now has the JSON key %s", before.Name, after.Key)
	case after.Key == "":
		found.add(true, "%s no longer has the JSON key %s", before.Name, before.Key)
	default:
		found.add(true, "the JSON key of %s changed from %s to %s", before.Name, before.Key, after.Key)
	}
	found.ability(!before.Required, !after.Required, before.Name+" is now required", before.Name+" is no longer required")
	found.ability(!before.Local, !after.Local, "a server's callers can no longer set "+before.Name, "a server's callers can now set "+before.Name)
	if !before.Deprecated && after.Deprecated {
		found.add(false, "%s is deprecated", before.Name)
	}
	if !sameDefault(before, after) && !before.Required && !after.Required {
		found.add(!before.defaultsToZero() || !after.defaultsToZero(), "the default of %s changed from %s to %s", before.Name, cmp.Or(before.Default, "none"), cmp.Or(after.Default, "none"))
	}
	values := d.schemas.compare(before.Name, pair{before.schema(), after.schema(), as})
	switch {
	case values.breakCount() > 0:
	case !slices.Equal(before.Syntax, after.Syntax):
		found.add(true, "the syntax of %s changed from %s to %s", before.Name, cmp.Or(strings.Join(before.Syntax, " "), "plain"), cmp.Or(strings.Join(after.Syntax, " "), "plain"))
	case before.Words != after.Words && before.Words != "JSON": // each wider type still takes JSON
		found.add(true, "%s was read as %s on the command line, and is now read as %s", before.Name, cmp.Or(before.Words, "text"), cmp.Or(after.Words, "text"))
	}
	return append(found, values...)
}

func sameDefault(before, after Param) bool {
	if slices.Contains(before.Syntax, "duration") {
		was, errBefore := time.ParseDuration(before.Default)
		if is, err := time.ParseDuration(after.Default); err == nil && errBefore == nil {
			return was == is
		}
	}
	return sameValue(jsonx.Value(before.Schema).Get("default"), jsonx.Value(after.Schema).Get("default"))
}

// defaultsToZero reports whether the command gets Go's zero value for p when it is not given.
func (p Param) defaultsToZero() bool {
	value := jsonx.Value(p.Schema).Get("default")
	return value == "" && !p.Pointer || slices.Contains([]jsonx.Value{`""`, "0", "false"}, value)
}
