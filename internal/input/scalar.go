package input

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/timetext"
)

// parse sets dst from one word. It returns "", or why not: "must be an integer".
func parse(dst reflect.Value, t *Type, layout, text string) (reason string) {
	switch t.Kind {
	case String:
		if t.isFromSchema() && !utf8.ValidString(text) { // JSON could not hold it
			return "must be valid UTF-8"
		}
		dst.SetString(text)
	case Bool:
		on, ok := ParseBool(text)
		if !ok {
			return "must be true or false"
		}
		dst.SetBool(on)
	case Bytes:
		dst.SetBytes([]byte(text))
	case Int, Uint:
		if t.isFromSchema() {
			return parseDigits(dst, text)
		}
		if t.isFileMode() {
			return parseFileMode(dst, text)
		}
		return parseInteger(dst, text)
	case Float:
		if t.isFromSchema() {
			return parseFraction(dst, text)
		}
		n, err := strconv.ParseFloat(text, dst.Type().Bits())
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) || strings.ContainsAny(text, "xX_") {
			return "must be a finite number"
		}
		dst.SetFloat(n)
	case Duration:
		d, ok := timetext.Duration(text)
		if !ok {
			return "must be a duration such as 30s, 1h15m or 2d"
		}
		dst.SetInt(int64(d))
	case Time:
		return parseTime(dst, layout, text)
	default:
		if err := unmarshalText(dst, text); err != nil {
			if t.Kind == Secret { // the error may quote any part of the value
				return "must be valid"
			}
			return "must be valid (" + excerpt.Of(err.Error()) + ")"
		}
	}
	return ""
}

// tidy drops the spaces around a word, unless they can be part of a value of t.
func (f *Field) tidy(t *Type, word string) string {
	trimmed := strings.TrimSpace(word)
	switch {
	case trimmed == word || t.Kind == Bytes || t.Kind == Secret || !t.IsScalar():
		return word
	case len(f.Enum) > 0 && !slices.Contains(f.Enum, word) || t.Go == reflect.TypeFor[url.URL]():
		return trimmed
	case f.parses(t, word):
		return word
	}
	return trimmed
}

func (f *Field) parses(t *Type, word string) bool {
	return parse(reflect.New(t.Go).Elem(), t, f.Layout, word) == ""
}

// ParseBool reads the usual spellings of a boolean, in any case.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}

// parseInteger reads base 10 only, so that 010 is ten.
func parseInteger(dst reflect.Value, text string) string {
	var err error
	if dst.CanInt() {
		var n int64
		n, err = strconv.ParseInt(text, 10, dst.Type().Bits())
		dst.SetInt(n)
	} else {
		var n uint64
		n, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, dst.Type().Bits())
		dst.SetUint(n)
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, strconv.ErrRange) || dst.CanUint() && strings.HasPrefix(text, "-"):
		low, high := IntegerRange(dst.Type())
		return fmt.Sprintf("must be an integer from %d to %d", low, high)
	}
	return "must be an integer"
}

// IntegerRange returns the bounds of an integer type.
func IntegerRange(t reflect.Type) (low int64, high uint64) {
	if reflect.Zero(t).CanUint() {
		return 0, math.MaxUint64 >> (64 - t.Bits())
	}
	return math.MinInt64 >> (64 - t.Bits()), math.MaxInt64 >> (64 - t.Bits())
}

func parseTime(dst reflect.Value, layout, text string) string {
	when, ok := timetext.Time(text)
	reason := "must be a date, or a time with its zone, such as 2026-01-31T15:04:05Z"
	if layout != "" {
		var err error
		when, err = time.Parse(layout, text)
		ok, reason = err == nil, "must be a time in the form "+layout
	}
	if !ok {
		return reason
	}
	dst.Set(reflect.ValueOf(when))
	return ""
}

// wholeNumber rewrites 5.0 and 1e3, which JSON Schema counts as integers,
// where a float holds them exactly. It leaves all else as it is.
func wholeNumber(text string) string {
	const exactDigits = 15
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	if !strings.ContainsAny(text, ".eE") || len(mantissa) > exactDigits+1 {
		return text
	}
	n, err := strconv.ParseFloat(text, 64)
	underflow := n == 0 && strings.ContainsAny(mantissa, "123456789")
	if err != nil || underflow || n != math.Trunc(n) || math.Abs(n) > 1<<53 {
		return text
	}
	return strconv.FormatInt(int64(n), 10)
}

func isJSONNumber(text string) bool {
	v, err := jsonx.Parse([]byte(text))
	return err == nil && v.Kind() == jsonx.Number
}

// split cuts text at each sep that no backslash precedes, byte for byte.
func split(text string, sep rune) []string {
	if text == "" {
		return nil
	}
	if sep == 0 {
		return []string{text}
	}
	var parts []string
	var part strings.Builder
	for {
		before, after, found := strings.Cut(text, string(sep))
		if escaped, ok := strings.CutSuffix(before, `\`); ok && found {
			part.WriteString(escaped + string(sep))
		} else {
			parts = append(parts, part.String()+before)
			part.Reset()
		}
		if !found {
			return parts
		}
		text = after
	}
}
