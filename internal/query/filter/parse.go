// Package filter keeps chosen parts of a JSON value.
//
//	filter = path { "," path }
//	path   = ( key | slice ) { "." key | slice }
//	key    = bare text without , . [ ] " | a JSON string
//	slice  = "[" [ start ] "," [ end ] "]" | "[" index "]" | "[]"
//
// A slice is half-open, and a negative bound counts from the end.
package filter

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Filter is a parsed expression. It is safe for concurrent use.
type Filter struct{ paths []path }

type path []step

// step is a key, or else the slice [start, end).
type step struct {
	key        string
	isSlice    bool
	start, end int
	text       string // as typed, for errors
}

const (
	spaces      = " \t\r\n"
	punctuation = `,.[]"`
)

// Parse reads an expression such as a,b.c,items[0,3].name.
func Parse(expr string) (*Filter, error) {
	p := parser{expr: expr, rest: strings.TrimLeft(expr, spaces)}
	if p.rest == "" {
		return nil, errors.New("the filter is empty; name the keys to keep, as in a,b.c,items[0,3].name")
	}
	f := new(Filter)
	for {
		steps, err := p.path()
		if err != nil {
			return nil, err
		}
		f.paths = append(f.paths, steps)
		if p.rest == "" {
			return f, nil
		}
		if !p.accept(",") {
			return nil, fmt.Errorf(`unexpected %.1q %s; join keys with a dot and paths with a comma, and put a key with punctuation in double quotes`, p.rest, p.position())
		}
	}
}

type parser struct{ expr, rest string }

func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest = strings.TrimLeft(p.rest[n:], spaces)
	return taken
}

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.at(prefix)
	if found {
		p.take(len(prefix))
	}
	return found
}

func (p *parser) position() string {
	if read := p.expr[:len(p.expr)-len(p.rest)]; read != "" {
		return fmt.Sprintf("after %q", read)
	}
	return "at the start"
}

func (p *parser) path() (path, error) {
	var steps path
	for {
		var read func() (step, error)
		switch {
		case p.at("["):
			read = p.slice
		case steps == nil || p.accept("."):
			read = p.key
		default:
			return steps, nil
		}
		s, err := read()
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
}

func (p *parser) key() (step, error) {
	if p.at(`"`) {
		return p.quotedKey()
	}
	end := strings.IndexAny(p.rest, punctuation)
	if end < 0 {
		end = len(p.rest)
	}
	if end == 0 {
		return step{}, fmt.Errorf("a key is missing %s; write paths as in a,b.c,items[0,3].name", p.position())
	}
	key := strings.TrimRight(p.take(end), spaces)
	return step{key: key, text: key}, nil
}

func (p *parser) quotedKey() (step, error) {
	for i := 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '"':
			text := p.take(i + 1)
			key, err := jsonx.Parse([]byte(text))
			if err != nil {
				return step{}, fmt.Errorf(`the key %s is not a JSON string; write \\ for a backslash`, text)
			}
			return step{key: key.Text(), text: text}, nil
		}
	}
	return step{}, fmt.Errorf(`the quote %s is never closed; add a "`, p.position())
}

func (p *parser) slice() (step, error) {
	closing := strings.IndexByte(p.rest, ']')
	if closing < 0 {
		return step{}, fmt.Errorf("the [ %s is never closed; write a slice as in items[0,3]", p.position())
	}
	text := p.take(closing + 1)
	first, second, isRange := strings.Cut(text[1:closing], ",")
	start, startOK := bound(first, 0)
	end, endOK := bound(second, math.MaxInt)
	if !startOK || !endOK {
		return step{}, fmt.Errorf("%s is not a slice; give whole numbers as [start,end], such as [0,3]", text)
	}
	if isIndex := !isRange && strings.Trim(first, spaces) != ""; isIndex && start != -1 && start != math.MaxInt {
		end = start + 1
	}
	if end < start && (start < 0) == (end < 0) {
		return step{}, fmt.Errorf("the slice %s ends before it starts; write [start,end], where end is not included", text)
	}
	return step{isSlice: true, start: start, end: end, text: text}, nil
}

func bound(text string, absent int) (n int, ok bool) {
	if text = strings.Trim(text, spaces); text == "" {
		return absent, true
	}
	n, err := strconv.Atoi(text)
	return n, err == nil
}

func (p path) String() string {
	var b strings.Builder
	for i, s := range p {
		if i > 0 && !s.isSlice {
			b.WriteByte('.')
		}
		b.WriteString(s.text)
	}
	return b.String()
}

// spell returns key as a filter must name it.
func spell(key string) string {
	if key == "" || strings.ContainsAny(key, punctuation+spaces) {
		return string(jsonx.Quote(key))
	}
	return key
}
