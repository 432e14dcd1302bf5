package textview

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// cell is a value as safe, unstyled text.
type cell struct {
	text string
	tone term.Tone
	// isBlank marks a stand-in for nothing, which has no say in a column's alignment.
	isBlank bool
}

// mark begins a string that carries more than its text: a letter for its kind, and then its content.
// It is random, so that no data can pass for one.
var mark = sync.OnceValue(func() string { return "\uFDD0" + strconv.FormatUint(rand.Uint64(), 36) })

// The kinds of marked strings. A digit is a tone.
const (
	timeKind   = 't'
	absentKind = 'a'
)

func marked(kind byte, content string) jsonx.Value {
	return jsonx.Quote(mark() + string(kind) + content)
}

// unmark returns 0 for the kind of a value that is not marked.
func unmark(v jsonx.Value) (kind byte, content string) {
	if !strings.HasPrefix(string(v), "\"\uFDD0") {
		return 0, ""
	}
	if rest, found := strings.CutPrefix(v.Text(), mark()); found && rest != "" {
		return rest[0], rest[1:]
	}
	return 0, ""
}

// Toned returns v, which [Marshal] has made, in a tone. A value that is no single cell stays as it is.
func Toned(v jsonx.Value, tone term.Tone) jsonx.Value {
	value, isCell := inline(v, false)
	if !isCell || value.isBlank {
		return v
	}
	return marked('0'+byte(tone), value.text)
}

// Absent returns the cell of a column that a row lacks.
func Absent() jsonx.Value { return marked(absentKind, "") }

// dash is how a terminal shows every value that holds nothing.
func dash() cell { return cell{"-", term.Muted, true} }

// isNothing reports a value that is absent, null or empty, or the zero time, which means never.
func isNothing(v jsonx.Value) bool {
	switch kind, _ := unmark(v); kind {
	case absentKind:
		return true
	case timeKind:
		at, _ := timeIn(v)
		return isNever(at)
	}
	return v == "" || v == "null" || v == `""` || v.IsEmpty()
}

func isNever(at time.Time) bool { return at.Unix() == (time.Time{}).Unix() }

// inline returns the text of a value that needs no section of its own.
func inline(v jsonx.Value, onTerminal bool) (cell, bool) {
	switch kind, content := unmark(v); {
	case onTerminal && isNothing(v):
		return dash(), true
	case kind == absentKind:
		return cell{isBlank: true}, true
	case kind == timeKind:
		_, text, _ := strings.Cut(content, " ")
		return cell{text: term.Safe(text)}, true
	case kind != 0:
		return cell{text: term.Safe(content), tone: term.Tone(kind - '0')}, true
	case v == "[]":
		return cell{"(none)", term.Muted, true}, true
	case v == "{}":
		return cell{"(empty)", term.Muted, true}, true
	case v == "null" || v == `""`:
		return cell{string(v), term.Muted, true}, true
	case v.IsScalar():
		return cell{text: term.Safe(v.Text())}, true
	case v.Kind() == jsonx.Object:
		return cell{}, false
	}
	var items []string
	for item := range v.Items() {
		value, _ := inline(item, onTerminal)
		if !item.IsScalar() || strings.ContainsAny(value.text, ",\n") {
			return cell{}, false
		}
		items = append(items, value.text)
	}
	return cell{text: strings.Join(items, ", ")}, true
}

// timeIn returns the time that v holds, marked or in RFC 3339.
func timeIn(v jsonx.Value) (time.Time, bool) {
	if kind, content := unmark(v); kind == timeKind {
		text, _, _ := strings.Cut(content, " ")
		seconds, _ := strconv.ParseInt(text, 10, 64) // Marshal wrote it
		return time.Unix(seconds, 0), true
	}
	at, err := time.Parse(time.RFC3339, v.Text())
	return at, err == nil
}

// Age returns a time as "3h ago" or "in 2d", and null for the zero time.
func Age(at time.Time) jsonx.Value {
	if isNever(at) {
		return "null"
	}
	return jsonx.Quote(age(at))
}

func age(at time.Time) string {
	const day = 24 * time.Hour
	since := time.Since(at)
	var amount string
	switch d := since.Abs(); {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		amount = fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		amount = fmt.Sprintf("%dh", d/time.Hour)
	case d < 60*day:
		amount = fmt.Sprintf("%dd", d/day)
	case d < 730*day:
		amount = fmt.Sprintf("%dmo", d/(30*day))
	default:
		amount = fmt.Sprintf("%dy", d/(365*day))
	}
	if since < 0 {
		return "in " + amount
	}
	return amount + " ago"
}
