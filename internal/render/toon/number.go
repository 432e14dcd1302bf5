package toon

import (
	"strconv"
	"strings"
)

// canonicalNumber rewrites a JSON number in the specification's form. It moves
// digits and never rounds them.
func canonicalNumber(n string) string {
	fraction := false
	for i := range len(n) {
		switch n[i] {
		case '.':
			fraction = true
		case 'e', 'E':
			return applyExponent(n, i)
		}
	}
	if fraction {
		n = strings.TrimSuffix(strings.TrimRight(n, "0"), ".")
	}
	if n == "-0" {
		return "0"
	}
	return n
}

// applyExponent spells out n, whose exponent starts at e, if it lies in [1e-6, 1e21).
func applyExponent(n string, e int) string {
	mantissa := strings.TrimPrefix(n[:e], "-")
	sign := n[:e-len(mantissa)]
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return "0"
	}
	exponent, err := strconv.ParseInt(n[e+1:], 10, 30)
	if err != nil {
		return n // far outside the range, where any JSON form is allowed
	}
	point := len(digits) - len(fraction) + int(exponent) // digits before the decimal point
	digits = strings.TrimRight(digits, "0")
	switch {
	case point > 21:
		return sign + withPoint(digits, 1) + "e+" + strconv.Itoa(point-1)
	case point < -5:
		return sign + withPoint(digits, 1) + "e" + strconv.Itoa(point-1)
	}
	return sign + withPoint(digits, point)
}

func withPoint(digits string, point int) string {
	switch {
	case point <= 0:
		return "0." + strings.Repeat("0", -point) + digits
	case point >= len(digits):
		return digits + strings.Repeat("0", point-len(digits))
	}
	return digits[:point] + "." + digits[point:]
}

// looksNumeric reports whether s is a decimal number, leading zeros and a plus sign included.
func looksNumeric(s string) bool {
	s, ok := cutDigits(cutSign(s))
	if ok && s != "" && s[0] == '.' {
		s, ok = cutDigits(s[1:])
	}
	if ok && s != "" && (s[0] == 'e' || s[0] == 'E') {
		s, ok = cutDigits(cutSign(s[1:]))
	}
	return ok && s == ""
}

func cutSign(s string) string {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:]
	}
	return s
}

func cutDigits(s string) (rest string, found bool) {
	i := 0
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return s[i:], i > 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
