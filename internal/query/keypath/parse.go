package keypath

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

const (
	punctuation = `,.[]"`
	// Operators holds the characters that may follow a path in a condition.
	Operators = "=!<>~"
)

// Cut reads the path into a row that text begins with, and returns what follows it.
func Cut(text string) (path Path, rest string, err error) {
	p := parser{text: text, rest: text}
	path, err = p.path()
	return path, p.rest, err
}

// Parse reads one path into a row, such as a.b or labels."a.b".
func Parse(text string) (Path, error) {
	p := parser{text: text, rest: text}
	path, err := p.path()
	if err != nil {
		return nil, err
	}
	return path, p.end()
}

// ParseList reads paths into a row, such as a,b.c.
func ParseList(text string) ([]Path, error) {
	p := parser{text: text, rest: text}
	return p.list(p.path)
}

// ParseSigned reads paths into a row that may each have a sign, such as -size,name.
func ParseSigned(text string) (paths []Path, isNegative []bool, err error) {
	p := parser{text: text, rest: strings.TrimSpace(text)}
	paths, err = p.list(func() (Path, error) {
		unsigned, hasMinus := strings.CutPrefix(p.rest, "-")
		p.rest = strings.TrimPrefix(unsigned, "+")
		isNegative = append(isNegative, hasMinus)
		return p.path()
	})
	return paths, isNegative, err
}

// ParseFilter reads the paths of a filter, such as a,b.c,items[0,3].name.
func ParseFilter(text string) ([]Path, error) {
	p := parser{text: text, rest: text, inFilter: true}
	return p.list(p.path)
}

type parser struct {
	text, rest string
	inFilter   bool
}

// trim removes the spaces around text. In a filter, a space outside ASCII is part of a key.
func (p *parser) trim(text string) string {
	if p.inFilter {
		return strings.Trim(text, " \t\r\n")
	}
	return strings.TrimSpace(text)
}

// take consumes n bytes, and the spaces after them.
func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest = p.trim(p.rest[n:])
	return taken
}

func (p *parser) isAt(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.isAt(prefix)
	if found {
		p.take(len(prefix))
	}
	return found
}

// position says where the parser stands, for an error.
func (p *parser) position() string {
	if read := strings.TrimSuffix(p.trim(p.text), p.rest); read != "" {
		return fmt.Sprintf("after %q", excerpt.Of(read))
	}
	return "at the start"
}

func (p *parser) end() error {
	if p.rest == "" {
		return nil
	}
	return fmt.Errorf("unexpected %.1q %s; put a name with punctuation in double quotes", p.rest, p.position())
}

func (p *parser) list(readPath func() (Path, error)) ([]Path, error) {
	var paths []Path
	for len(paths) == 0 || p.accept(",") {
		path, err := readPath()
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, p.end()
}

func (p *parser) path() (Path, error) {
	p.rest = p.trim(p.rest)
	path := Path{}
	if p.accept(".") && p.bareLength() == 0 && !p.isAt(`"`) && !p.isAt("[") {
		return path, nil
	}
	for {
		var step Step
		var err error
		switch {
		case !p.inFilter && len(path) > 0 && p.accept("[]"): // A path goes into every item anyway.
			continue
		case p.isAt("["):
			step.slice, err = p.slice()
		case len(path) == 0 || p.accept("."):
			step.Key, err = p.key()
		default:
			return path, nil
		}
		if err != nil {
			return nil, err
		}
		path = append(path, step)
	}
}

// bareLength returns the length of the unquoted key that comes next.
func (p *parser) bareLength() int {
	ends := punctuation + Operators
	if p.inFilter {
		ends = punctuation
	}
	if end := strings.IndexAny(p.rest, ends); end >= 0 {
		return end
	}
	return len(p.rest)
}

// quotedLength returns the length of the quoted string that text begins with, or 0 if it is never closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}

func (p *parser) key() (string, error) {
	if length := p.bareLength(); length > 0 {
		return p.trim(p.take(length)), nil
	}
	if !p.isAt(`"`) {
		return "", fmt.Errorf("a field's name is missing %s; write paths as in a,b.c", p.position())
	}
	length := quotedLength(p.rest)
	if length == 0 {
		return "", fmt.Errorf(`the quote %s is never closed; add a "`, p.position())
	}
	text := p.take(length)
	key, err := jsonx.Parse([]byte(text))
	if err != nil {
		return "", fmt.Errorf(`the name %s is not a JSON string; write \\ for a backslash`, excerpt.Of(text))
	}
	return key.Text(), nil
}

func (p *parser) slice() (*slice, error) {
	if !p.inFilter {
		return nil, errors.New("a path takes no index: it goes into every item of a list")
	}
	closing := strings.IndexByte(p.rest, ']')
	if closing < 0 {
		return nil, fmt.Errorf("the [ %s is never closed; write a slice as in items[0,3]", p.position())
	}
	text := p.take(closing + 1)
	first, second, isRange := strings.Cut(text[1:closing], ",")
	start, startErr := p.bound(first, 0)
	end, endErr := p.bound(second, math.MaxInt)
	if startErr != nil || endErr != nil {
		return nil, fmt.Errorf("%s is not a slice; give whole numbers as [start,end], such as [0,3]", excerpt.Of(text))
	}
	isIndex := !isRange && p.trim(first) != ""
	if isIndex && start != -1 && start != math.MaxInt { // These two already end where the list does.
		end = start + 1
	}
	if end < start && (start < 0) == (end < 0) {
		return nil, fmt.Errorf("the slice %s ends before it starts; write [start,end], where end is not included", text)
	}
	return &slice{start, end, text}, nil
}

func (p *parser) bound(text string, ifAbsent int) (int, error) {
	if p.trim(text) == "" {
		return ifAbsent, nil
	}
	return strconv.Atoi(p.trim(text))
}
