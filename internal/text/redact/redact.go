// Package redact takes secrets out of text, JSON and streams of bytes.
package redact

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// Mark stands in a secret's place.
const Mark = "[redacted]"

// shortestLine is the least length at which one line of a secret is a secret
// too. A shorter one, such as "}", would be found everywhere.
const shortestLine = 8

// Secrets is a growing set of values. The zero value is empty. It is safe for concurrent use.
type Secrets struct {
	adding sync.Mutex
	forms  atomic.Pointer[[]string]
}

// Add has the values redacted from here on, also in the forms that quoting and escaping give them.
func (s *Secrets) Add(values ...string) {
	if len(values) == 0 {
		return
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	forms := slices.Clone(s.all())
	for _, value := range values {
		for _, form := range formsOf(value) {
			if strings.TrimSpace(form) != "" && !slices.Contains(forms, form) {
				forms = append(forms, form)
			}
		}
	}
	s.forms.Store(&forms)
}

func formsOf(value string) []string {
	forms := []string{value, strings.TrimSpace(value), strings.Join(strings.Fields(value), " "), term.Safe(value), url.QueryEscape(value)}
	for _, quoted := range []string{strconv.Quote(value), string(jsonx.Quote(value))} {
		forms = append(forms, quoted[1:len(quoted)-1])
	}
	// A Writer holds nothing back at a line's end, so it must know each line alone.
	for line := range strings.FieldsFuncSeq(value, isLineEnd) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			forms = append(forms, line)
		}
	}
	return forms
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func (s *Secrets) all() []string {
	if forms := s.forms.Load(); forms != nil {
		return *forms
	}
	return nil
}

// IsEmpty reports whether there is nothing to redact.
func (s *Secrets) IsEmpty() bool { return len(s.all()) == 0 }

// Text returns text with each secret replaced, and also the start of one that an
// excerpt has cut, so it does not matter which of the two comes first. Doing so twice
// changes nothing more.
func (s *Secrets) Text(text string) string {
	safe, _ := s.scan(text, len(text))
	return safe
}

// scan redacts text. From the index open on, it stops at the first place where
// more text could complete a secret, and returns the rest as it is.
func (s *Secrets) scan(text string, open int) (safe, rest string) {
	forms := s.all()
	if len(forms) == 0 {
		return text, ""
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		longest, unfinished := match(forms, text[i:])
		switch {
		case unfinished && i >= open:
			return out.String() + text[copied:i], text[i:]
		case strings.HasPrefix(text[i:], Mark) && longest <= len(Mark):
			i += len(Mark)
		case longest > 0:
			out.WriteString(text[copied:i] + Mark)
			i += longest
			copied = i
		default:
			i++
		}
	}
	return out.String() + text[copied:], ""
}

// JSON returns v with the secrets in its keys and values replaced.
func (s *Secrets) JSON(v jsonx.Value) jsonx.Value {
	var all jsonx.Builder
	switch v.Kind() {
	case jsonx.Array:
		for item := range v.Items() {
			all.Add(s.JSON(item))
		}
		return all.Array()
	case jsonx.Object:
		for key, member := range v.Members() {
			all.Set(s.Text(key), s.JSON(member))
		}
		return all.Object()
	}
	if safe := s.Text(v.Text()); safe != v.Text() {
		return jsonx.Quote(safe)
	}
	return v
}
