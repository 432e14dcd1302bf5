package rows

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/timetext"
)

// class is what a value is compared as. Values of different classes sort in this order.
type class uint8

const (
	boolean class = iota
	number
	instant
	span
	text
	absent // or null
)

// operand is a value, read once for many comparisons.
type operand struct {
	class class
	// rough orders the values of every class but text. Numbers that tie in it are compared by their digits.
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
		rough, _ := strconv.ParseFloat(string(v), 64) // A number out of range becomes infinite, which keeps its order.
		return operand{class: number, rough: rough, text: string(v)}
	}
	return textOperand(v.Text())
}

func textOperand(s string) operand {
	if s == "" || s[0] != '-' && (s[0] < '0' || s[0] > '9') {
		return operand{class: text, text: s}
	}
	if at, ok := ParseTime(s); ok {
		return operand{class: instant, rough: float64(at.Unix()), fine: int64(at.Nanosecond()), text: s}
	}
	if last := s[len(s)-1]; last == 's' || last == 'm' || last == 'h' {
		if d, err := time.ParseDuration(s); err == nil {
			return operand{class: span, fine: int64(d), text: s}
		}
	}
	return operand{class: text, text: s}
}

// typedOperand also reads the times and durations that only a caller would write, such as 2d.
func typedOperand(s string) operand {
	if at, ok := timetext.Time(s); ok {
		return operand{class: instant, rough: float64(at.Unix()), fine: int64(at.Nanosecond()), text: s}
	}
	if d, ok := timetext.Duration(s); ok && s != "0" {
		return operand{class: span, fine: int64(d), text: s}
	}
	return operand{class: text, text: s}
}

// ParseTime reads RFC 3339, or a date, which is its midnight in UTC.
func ParseTime(s string) (time.Time, bool) {
	layout := time.RFC3339
	switch {
	case len(s) < len(time.DateOnly) || s[4] != '-':
		return time.Time{}, false
	case len(s) == len(time.DateOnly):
		layout = time.DateOnly
	}
	at, err := time.Parse(layout, s)
	return at, err == nil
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
	}
	return strings.Compare(a.text, b.text)
}

// compareDigits orders two JSON numbers exactly, whatever their size.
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
	unsigned, isNegative := strings.CutPrefix(strings.ToLower(literal), "-")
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
