package rows

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/timetext"
)

// class is what a value is compared as. Values of different classes sort in this
// order. A value's class depends on that value alone, which keeps the order transitive.
type class uint8

const (
	boolean class = iota
	number
	instant
	span
	text
	list
	object
	absent // or null
)

func (c class) String() string {
	return [...]string{"true or false", "a number", "a time", "a duration", "text", "a list", "an object", "null"}[c]
}

// operand is a value, read once for many comparisons.
type operand struct {
	class class
	// rough orders numbers and times. Numbers that tie in it are compared by their digits.
	rough float64
	fine  int64
	text  string
}

func operandOf(v jsonx.Value) operand {
	switch v.Kind() {
	case jsonx.Null:
		return operand{class: absent}
	case jsonx.Bool:
		return operand{class: boolean, text: string(v)}
	case jsonx.Number:
		return numberOperand(string(v))
	case jsonx.Array:
		return operand{class: list, text: string(v)}
	case jsonx.Object:
		return operand{class: object, text: string(v)}
	}
	return textOperand(v.Text())
}

// textOperand reads s as the number, time or duration that it spells, or else as text.
func textOperand(s string) operand {
	if at, ok := parseTime(s); ok {
		return operand{class: instant, rough: float64(at.Unix()), fine: int64(at.Nanosecond()), text: s}
	}
	if s == "" || !strings.Contains("+-."+numerals, s[:1]) {
		return operand{class: text, text: s}
	}
	if strings.Trim(s, "+-.eE"+numerals) == "" { // ParseFloat would also take hexadecimal and "+Inf".
		return numberOperand(s)
	}
	isPadded := len(s) > 1 && s[0] == '0' && strings.Contains(numerals, s[1:2]) // A code such as 012d is not 12 days.
	if strings.Contains("smhdw", s[len(s)-1:]) && !isPadded {
		if d, ok := timetext.Duration(s); ok {
			return operand{class: span, fine: int64(d), text: s}
		}
	}
	return operand{class: text, text: s}
}

const numerals = "0123456789"

// numberOperand reads s as a number, or else as text. One that is out of range is infinite in rough, which keeps its order.
func numberOperand(s string) operand {
	rough, err := strconv.ParseFloat(s, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return operand{class: text, text: s}
	}
	return operand{class: number, rough: rough, text: s}
}

// parseTime reads the usual forms of ISO 8601, and the dates of mail and HTTP. What has no zone is in UTC.
func parseTime(s string) (time.Time, bool) {
	const dateLength = len(time.DateOnly)
	switch {
	case len(s) < dateLength:
		return time.Time{}, false
	case s[3] == ',':
		at, err := time.Parse("Mon, 2 Jan 2006 15:04:05 -0700", strings.Replace(s, " GMT", " +0000", 1))
		return at, err == nil
	case s[4] != '-' || s[7] != '-':
		return time.Time{}, false
	}
	s = strings.TrimSuffix(s, " UTC")
	if len(s) > dateLength && !strings.ContainsAny(s[dateLength:], "Zz+-") {
		s += "Z"
	}
	if at, err := time.Parse(time.RFC3339, s); err == nil { // This is the commonest form, and the quickest to read.
		return at, true
	}
	return timetext.Time(s)
}

func (a *operand) compare(b *operand) int {
	switch {
	case a.class != b.class:
		return cmp.Compare(a.class, b.class)
	case a.rough != b.rough:
		return cmp.Compare(a.rough, b.rough)
	case a.class == instant || a.class == span:
		return cmp.Compare(a.fine, b.fine)
	case a.class == number && a.text != b.text:
		return compareDigits(a.text, b.text)
	case a.class == list:
		return compareLists(jsonx.Value(a.text), jsonx.Value(b.text))
	}
	return strings.Compare(a.text, b.text)
}

// compareLists orders two lists by their first items that differ.
func compareLists(a, b jsonx.Value) int {
	return slices.CompareFunc(slices.Collect(a.Items()), slices.Collect(b.Items()), func(x, y jsonx.Value) int {
		return new(operandOf(x)).compare(new(operandOf(y)))
	})
}

// compareDigits orders two decimal numbers exactly, whatever their size.
func compareDigits(a, b string) int {
	signA, scaleA, digitsA := decimal(a)
	signB, scaleB, digitsB := decimal(b)
	if signA != signB {
		return cmp.Compare(signA, signB)
	}
	return signA * cmp.Or(cmp.Compare(scaleA, scaleB), strings.Compare(digitsA, digitsB))
}

// decimal returns a number as sign × 0.digits × 10^scale, with no zeros around the digits.
func decimal(literal string) (sign int, scale int64, digits string) {
	unsigned, isNegative := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(literal, "+")), "-")
	mantissa, exponent, _ := strings.Cut(unsigned, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	scale, _ = strconv.ParseInt(exponent, 10, 62) // An exponent out of range counts as the largest.
	digits = strings.TrimLeft(whole+fraction, "0")
	scale += int64(len(digits) - len(fraction))
	switch digits = strings.TrimRight(digits, "0"); {
	case digits == "":
		return 0, 0, ""
	case isNegative:
		return -1, scale, digits
	}
	return 1, scale, digits
}
