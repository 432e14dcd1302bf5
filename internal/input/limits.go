package input

import (
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limit is one JSON Schema keyword from a jsonschema tag.
type Limit struct {
	Keyword, Value string

	pattern *regexp.Regexp
}

// Limits are a field's limits. Those on numbers and strings apply to each
// item of a list and each value of a map.
type Limits []Limit

func (f *Field) readSchemaTag(tag string) error {
	for _, item := range split(tag, ',') {
		keyword, value, _ := strings.Cut(item, "=")
		switch keyword {
		case "description":
			f.Help = value
		case "required":
			f.Required = true
		case "enum":
			f.Enum = append(f.Enum, value)
		case "default":
			f.Default, f.HasDefault = value, true
		default:
			limit, err := newLimit(keyword, value, f.Type)
			if err != nil {
				return fmt.Errorf("jsonschema:%q %w", item, err)
			}
			f.Limits = append(f.Limits, limit)
		}
	}
	return nil
}

func newLimit(keyword, value string, t *Type) (Limit, error) {
	limit := Limit{Keyword: keyword, Value: value}
	leaf := t.Leaf()
	textual := leaf.Kind == String || leaf.Kind == Text || leaf.Kind == Secret
	var fits bool
	var needs string
	var err error
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		fits, needs = leaf.IsNumber(), "a number field (check other types in Validate)"
	case "minLength", "maxLength", "pattern", "format":
		fits, needs = textual, "a string field"
	case "minItems", "maxItems", "uniqueItems":
		fits, needs = t.Kind == List, "a slice"
	case "minProperties", "maxProperties":
		fits, needs = t.Kind == Map, "a map"
	default:
		return limit, fmt.Errorf(`is not a supported keyword (write a comma inside a value as \\,)`)
	}
	switch {
	case !fits:
		return limit, fmt.Errorf("needs %s", needs)
	case keyword == "pattern":
		limit.pattern, err = regexp.Compile(value)
	case keyword == "uniqueItems":
		if limit.Value = "true"; value != "" && value != "true" {
			err = fmt.Errorf("%q is not true", value)
		}
	case keyword != "format":
		err = checkLimitNumber(keyword, value)
	}
	if err != nil {
		return limit, fmt.Errorf("is not valid: %w", err)
	}
	return limit, nil
}

func checkLimitNumber(keyword, value string) error {
	number, err := strconv.ParseFloat(value, 64)
	switch bound := strings.HasSuffix(keyword, "imum"); {
	case err != nil || !isJSONNumber(value):
		return fmt.Errorf("%q is not a plain number", value)
	case keyword == "multipleOf" && number <= 0:
		return fmt.Errorf("%s is not above zero", value)
	case !bound && keyword != "multipleOf" && strings.ContainsAny(value, "-.eE"):
		return fmt.Errorf("%s is not a count", value)
	}
	return nil
}

// OnCollection reports whether l is about a list or map as a whole.
func (l Limit) OnCollection() bool {
	return strings.HasSuffix(l.Keyword, "Items") || strings.HasSuffix(l.Keyword, "Properties")
}

// String describes what l asks for, to follow "must be".
func (l Limit) String() string {
	switch l.Keyword {
	case "exclusiveMinimum":
		return "above " + l.Value
	case "exclusiveMaximum":
		return "below " + l.Value
	case "multipleOf":
		return "a multiple of " + l.Value
	case "pattern":
		return "matching " + l.Value
	case "format":
		return "in the format " + l.Value
	case "uniqueItems":
		return "without repeats"
	}
	bound := "at least "
	if strings.HasPrefix(l.Keyword, "max") {
		bound = "at most "
	}
	unit := map[string]string{"Length": " character", "Items": " item", "Properties": " key"}[l.Keyword[3:]]
	if unit != "" && l.Value != "1" {
		unit += "s"
	}
	return bound + l.Value + unit
}

// admits reports whether v, which was written as text, is within l.
func (l Limit) admits(v reflect.Value, text string) bool {
	var measure, limit big.Rat // exact, for 64-bit integers and for multiples of 0.1
	switch {
	case l.Keyword == "format": // an annotation, as in JSON Schema 2020-12
		return true
	case l.Keyword == "pattern":
		return l.pattern.MatchString(text)
	case l.Keyword == "uniqueItems":
		return isUnique(v)
	case l.OnCollection():
		measure.SetInt64(int64(v.Len()))
	case strings.HasSuffix(l.Keyword, "Length"):
		measure.SetInt64(int64(utf8.RuneCountInString(text)))
	default:
		measure.SetString(formatNumber(v))
	}
	limit.SetString(l.Value)
	switch order := measure.Cmp(&limit); {
	case l.Keyword == "multipleOf":
		return measure.Quo(&measure, &limit).IsInt()
	case l.Keyword == "exclusiveMinimum":
		return order > 0
	case l.Keyword == "exclusiveMaximum":
		return order < 0
	case strings.HasPrefix(l.Keyword, "min"):
		return order >= 0
	default:
		return order <= 0
	}
}

func isUnique(list reflect.Value) bool {
	items := make([]string, list.Len())
	for i := range items {
		items[i] = fingerprint(list.Index(i))
	}
	slices.Sort(items)
	return len(slices.Compact(items)) == list.Len()
}

func formatNumber(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.String: // a number of a JSON Schema
		return v.String()
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	}
	return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
}
