package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// test is a condition at work on the rows of one result. It remembers whether they could be compared with its value.
type test struct {
	*Condition
	// holdsNumbers is set if the schema says that the field's strings are numbers.
	holdsNumbers bool
	// isSound is set once a row, or the schema, has shown that the value can be meant for the field.
	isSound bool
	// misfit is the first value that gave no such sign.
	misfit jsonx.Value
	// leftOut is the first value that had no place in the order.
	leftOut jsonx.Value
	// parts holds the words of the condition's value, for = and !=.
	parts []string
	// nearMiss is the first string that a caller may have meant by the value. It counts unless hasEqual is set.
	nearMiss jsonx.Value
	hasEqual bool
	// isInDay is set once a time has come that is later on the day that the value names.
	isInDay bool
	// zero is the field's 0 or false, which many programs leave out. isLacked is set once a row has lacked the field.
	zero     jsonx.Value
	isLacked bool
}

// holds is true of a list if it is true of any item, except that != needs it of all.
func (t *test) holds(row jsonx.Value) bool {
	v := t.Path.In(row)
	t.isLacked = t.isLacked || v == ""
	if t.operator == "!=" {
		return !t.matches(v) && (v != "" || !t.NeedsField)
	}
	return t.matches(v)
}

func (t *test) matches(v jsonx.Value) bool {
	switch {
	case v.Kind() == jsonx.Null:
		return t.wantsNothing()
	case t.isEquality() && v == t.literal:
		t.isSound, t.hasEqual = true, true
		return true
	case v.Kind() == jsonx.Array:
		for item := range v.Items() {
			if t.matches(item) {
				return true
			}
		}
		return v.IsEmpty() && t.wantsNothing()
	}
	var isMatch, isSound bool
	switch {
	case t.operator == "~":
		isMatch, isSound = strings.Contains(strings.ToLower(v.Text()), t.value), true
	case t.isEquality():
		isMatch, isSound = t.equals(v)
		t.hasEqual = t.hasEqual || isMatch
	case v == `""` && t.want.class != text && !t.isQuoted: // Some services write it for null.
		return false
	default:
		isMatch, isSound = t.isInOrder(v)
	}
	if !t.isSound {
		t.isSound = isSound && (isMatch || !t.mayBeMistyped())
		t.misfit = cmp.Or(t.misfit, v)
	}
	return isMatch
}

// equals takes a string's digits for a number only on the schema's word, because the codes 007 and 7 differ.
func (t *test) equals(v jsonx.Value) (isMatch, isSound bool) {
	got := operandOf(v)
	if v.Kind() != jsonx.String {
		isSound = got.class == t.want.class && !t.isQuoted
		return isSound && got.compare(&t.want) == 0, isSound
	}
	t.noteDay(&got)
	if !t.hasEqual && t.nearMiss == "" && t.isNear(&got) {
		t.nearMiss = v
	}
	if got.class == t.want.class && (got.class != number || t.holdsNumbers) {
		return got.compare(&t.want) == 0, true
	}
	return got.text == t.value, true
}

// isNear reports a string that is the value in another case or spelling, or one part of a value such as a|b.
func (t *test) isNear(got *operand) bool {
	isSameNumber := got.class == number && t.want.class == number && got.compare(&t.want) == 0
	return isSameNumber || slices.ContainsFunc(t.parts, func(part string) bool { return strings.EqualFold(part, got.text) })
}

// partsOf returns value, and what stands between the marks by which other languages quote or combine values.
func partsOf(value string) []string {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("'|,&*", r) })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return append(parts, value)
}

// noteDay notes a time for which the result depends on whether a date means its midnight or its whole day.
func (t *test) noteDay(got *operand) {
	const day = 24 * 60 * 60
	isDate := t.want.class == instant && len(t.value) == len(time.DateOnly)
	if isDate && got.class == instant && t.operator != "<" && t.operator != ">=" {
		t.isInDay = t.isInDay || got.compare(&t.want) > 0 && got.rough < t.want.rough+day
	}
}

// notices tells of rows that the caller may have expected the test to treat otherwise.
func (t *test) notices() (sentences []string) {
	if t.leftOut != "" {
		sentences = append(sentences, fmt.Sprintf("Where %s is not %s, such as %s, it does not match.", t.Path, t.want.class, excerpt.Of(string(t.leftOut))))
	}
	if t.nearMiss != "" && !t.hasEqual {
		sentences = append(sentences, fmt.Sprintf("%s takes one exact value, so %s is not %q.", t.operator, excerpt.Of(string(t.nearMiss)), excerpt.Of(t.value)))
	}
	switch trial := *t; {
	case !t.isLacked || t.wantsNothing():
	case t.operator == "!=" && t.NeedsField:
		sentences = append(sentences, fmt.Sprintf("!= does not hold where %s is absent; to test for that, use %[1]s=null.", t.Path))
	case t.zero != "" && trial.matches(t.zero):
		sentences = append(sentences, fmt.Sprintf("Where %s is absent, it is not taken for %s; to test for that, use %[1]s=null.", t.Path, t.zero))
	}
	if t.isInDay {
		sentences = append(sentences, fmt.Sprintf("%s means that day's first moment in UTC, and some rows are later that day; for whole days use >= and <.", t.value))
	}
	return sentences
}

// isInOrder compares values of one class. A string of another class is compared as text only if the value is text.
func (t *test) isInOrder(v jsonx.Value) (isMatch, isSound bool) {
	got, order := operandOf(v), 0
	t.noteDay(&got)
	isText := t.want.class == text || t.want.class == boolean
	switch {
	case got.class == t.want.class:
		order, isSound = got.compare(&t.want), true
	case got.class == instant && t.start.class == instant:
		order, isSound = got.compare(&t.start), true
	case v.Kind() == jsonx.String && (isText || t.isQuoted):
		order, isSound = strings.Compare(got.text, t.value), t.isQuoted || got.class == text
	default:
		t.leftOut = cmp.Or(t.leftOut, v)
		return false, false
	}
	switch t.operator {
	case "<":
		return order < 0, isSound
	case "<=":
		return order <= 0, isSound
	case ">":
		return order > 0, isSound
	}
	return order >= 0, isSound
}

// err reports a value that no row so far could be compared with.
func (t *test) err() error {
	switch got := operandOf(t.misfit); {
	case t.isSound || t.misfit == "":
		return nil
	case t.mayBeMistyped():
		return t.mistyped()
	case got.class == object:
		return notComparable(t.Path, t.misfit)
	case t.misfit.Kind() == jsonx.String:
		return fmt.Errorf("%s is %s, such as %q, and cannot be compared with %q; to compare them as text, put the value in double quotes",
			t.Path, got.class, excerpt.Of(got.text), excerpt.Of(t.value))
	default:
		return t.wrongValue(got.class.String())
	}
}
