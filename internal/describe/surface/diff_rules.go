package surface

import (
	"cmp"
	"slices"
	"strings"
)

// compareRules reports the rules that differ. A new one breaks only if it refuses a call that the old input allowed.
func compareRules(before, after Input, nameNow map[string]string) (found findings) {
	var kept, required []string
	for _, p := range slices.Concat(before.Arguments, before.Flags, before.Secrets) {
		if kept = append(kept, nameNow[p.Name]); p.Required {
			required = append(required, nameNow[p.Name])
		}
	}
	var olds []Rule
	for _, rule := range before.Rules {
		renamed := Rule{Kind: rule.Kind}
		for _, name := range rule.Of {
			renamed.Of = append(renamed.Of, cmp.Or(nameNow[name], name))
		}
		olds = append(olds, renamed)
	}
	for _, rule := range after.Rules {
		if !slices.ContainsFunc(olds, rule.equals) {
			found.add(!rule.heldUnder(olds, kept, required), "the rule %q is new", rule)
		}
	}
	for _, rule := range olds {
		if !slices.ContainsFunc(after.Rules, rule.equals) {
			found.add(false, "the rule %q is gone", rule)
		}
	}
	return found
}

// heldUnder reports whether r holds for every call that kept the rules olds, gave
// each of the Params required, and gave none but those in known.
func (r Rule) heldUnder(olds []Rule, known, required []string) bool {
	givable := shared(r.Of, known)
	anyOld := func(test func(Rule) bool) bool { return slices.ContainsFunc(olds, test) }
	if r.Kind == AllOrNone {
		return len(givable) == 0 || len(without(r.Of, required)) == 0 ||
			anyOld(func(old Rule) bool { return old.Kind == AllOrNone && len(without(r.Of, old.Of)) == 0 })
	}
	atMostOne := len(givable) <= 1 || anyOld(func(old Rule) bool { return old.Kind != AllOrNone && len(without(givable, old.Of)) == 0 })
	atLeastOne := len(shared(r.Of, required)) > 0 ||
		anyOld(func(old Rule) bool { return old.Kind == ExactlyOne && len(without(old.Of, r.Of)) == 0 })
	return atMostOne && (atLeastOne || r.Kind == AtMostOne)
}

func (r Rule) equals(other Rule) bool {
	return r.Kind == other.Kind && len(r.Of) == len(other.Of) && len(without(r.Of, other.Of)) == 0
}

// String is the rule in words, as in "at most one of --a, --b".
func (r Rule) String() string {
	words := map[string]string{AtMostOne: "at most one", ExactlyOne: "exactly one", AllOrNone: "all or none"}
	return cmp.Or(words[r.Kind], r.Kind) + " of " + strings.Join(r.Of, ", ")
}
