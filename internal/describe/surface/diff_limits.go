package surface

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

var limitKeywords = []string{
	"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "minContains",
	"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains",
	"multipleOf", "pattern", "format", "uniqueItems",
}

// integerRanges holds the least and the greatest integer of each format. One with no format counts as an int64.
var integerRanges = map[string][2]jsonx.Value{
	"":       {"-9223372036854775808", "9223372036854775807"},
	"int64":  {"-9223372036854775808", "9223372036854775807"},
	"uint64": {"0", "18446744073709551615"},
	"int32":  {"-2147483648", "2147483647"},
	"uint32": {"0", "4294967295"},
}

func (r reading) compareLimits(before, after form) {
	for _, keyword := range limitKeywords {
		was, is := before.keywords[keyword], after.keywords[keyword]
		breaks := !sameValue(was, is) && isStricter(keyword, was, is)
		switch keyword {
		case "format":
			breaks = breaks && !keepsWidth(before, after) || losesIntegers(before, after)
		case "minimum", "maximum":
			breaks = breaks && isStricter(keyword, before.bound(keyword), is)
		}
		if !sameValue(was, is) {
			r.add(breaks, "the %s of %s changed from %s to %s", keyword, here, cmp.Or(was, "none"), cmp.Or(is, "none"))
		}
	}
	if was, is := before.keywords["default"], after.keywords["default"]; !sameValue(was, is) {
		r.add(true, "the default of %s changed from %s to %s", here, cmp.Or(was, "none"), cmp.Or(is, "none"))
		r.notes[len(r.notes)-1].isNested = true
	}
}

// bound returns f's minimum or maximum, or that of its integer format if that is tighter.
func (f form) bound(keyword string) jsonx.Value {
	own := f.keywords[keyword]
	ends, isKnown := integerRanges[f.keywords["format"].Text()]
	if !isKnown || !slices.Contains(f.types, "integer") || f.mayBe("number") {
		return own
	}
	end := ends[0]
	if keyword == "maximum" {
		end = ends[1]
	}
	if jsonschema.IsTighter(keyword, own, end) {
		return own
	}
	return end
}

// losesIntegers reports whether the new format leaves out an integer that the old schema allowed.
func losesIntegers(before, after form) bool {
	unbounded := form{keywords: map[string]jsonx.Value{"format": after.keywords["format"]}, types: after.types}
	return slices.ContainsFunc([]string{"minimum", "maximum"}, func(keyword string) bool {
		return jsonschema.IsTighter(keyword, unbounded.bound(keyword), before.bound(keyword))
	})
}

// keepsWidth reports whether the new format of a number needs no more than [losesIntegers] to judge it.
func keepsWidth(before, after form) bool {
	_, wasInteger := integerRanges[before.keywords["format"].Text()]
	_, isInteger := integerRanges[after.keywords["format"].Text()]
	return wasInteger && isInteger && slices.Contains(before.types, "integer") || after.keywords["format"] == `"double"`
}

// isStricter takes a changed pattern for a stricter one, since it cannot tell.
func isStricter(keyword string, before, after jsonx.Value) bool {
	was, is := jsonschema.Number(before), jsonschema.Number(after)
	isCount := strings.HasPrefix(keyword, "min") && keyword != "minimum"
	switch {
	case after == "" || after == "false" || isCount && after == "0":
		return false
	case was == nil || is == nil || strings.HasSuffix(keyword, "Contains"):
		return true
	case keyword == "multipleOf":
		return is.Sign() == 0 || !new(big.Rat).Quo(was, is).IsInt()
	}
	return jsonschema.IsTighter(keyword, after, before)
}

func sameValue(a, b jsonx.Value) bool { return a == b || canonical(a) == canonical(b) }
