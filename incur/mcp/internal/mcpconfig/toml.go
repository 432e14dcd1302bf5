package mcpconfig

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/incurgo/incur-go/internal/files/textedit"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

type tomlDocument struct {
	text       []byte
	values     map[string]any
	statements []statement // in the order of the text
}

// A statement is a table header or a key with its value.
type statement struct {
	path       []string // from the document's root
	depth      int      // how many keys of path the header or the enclosing table supplies
	header     bool
	inline     bool // stands inside an inline table
	start, end int  // for a header, the range of its keys
	value      int  // where the value starts
}

func (s statement) within(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func parseTOML(text []byte) (document, error) {
	d := &tomlDocument{text: text, values: map[string]any{}}
	if err := toml.Unmarshal(text, &d.values); err != nil {
		return nil, tomlSyntaxError(text, err)
	}
	var p unstable.Parser
	var table []string
	for p.Reset(text); p.NextExpression(); {
		node := p.Expression()
		if node.Kind == unstable.KeyValue {
			d.addPair(table, node, false)
			continue
		}
		keys, start, end := keysOf(node)
		table = keys
		d.statements = append(d.statements, statement{path: keys, depth: len(keys), header: true, start: start, end: end})
	}
	if err := p.Error(); err != nil {
		return nil, tomlSyntaxError(text, err)
	}
	return d, nil
}

func (d *tomlDocument) addPair(table []string, node *unstable.Node, inline bool) {
	keys, start, keysEnd := keysOf(node)
	path := slices.Concat(table, keys)
	d.statements = append(d.statements, statement{
		path: path, depth: len(table), inline: inline,
		start: start, value: textedit.Skip(d.text, keysEnd, textedit.Blanks+"="), end: int(node.Raw.Offset + node.Raw.Length),
	})
	if value := node.Value(); value.Kind == unstable.InlineTable {
		for pairs := value.Children(); pairs.Next(); {
			d.addPair(path, pairs.Node(), true)
		}
	}
}

// keysOf returns the parts of a dotted key, unquoted, and their range.
func keysOf(node *unstable.Node) (keys []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if keys == nil {
			start = int(part.Raw.Offset)
		}
		keys, end = append(keys, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return keys, start, end
}

func tomlSyntaxError(text []byte, err error) error {
	e := &Error{
		Problem: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: "),
		Fix:     `correct that line, define each key and table once, and write each \ inside double quotes as \\`,
	}
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return e
	}
	var column int
	e.Line, column = decodeErr.Position()
	// The parser would name only the first byte of a pasted curly quote or no-break space.
	if lines := bytes.Split(text, []byte{'\n'}); e.Line <= len(lines) && column <= len(lines[e.Line-1]) {
		if r, size := utf8.DecodeRune(lines[e.Line-1][column-1:]); size > 1 {
			e.Problem = fmt.Sprintf("not valid TOML: unexpected character %#U", r)
			e.Fix = "retype it, with plain spaces and straight quotes"
		}
	}
	return e
}

func (d *tomlDocument) data() map[string]any { return d.values }

func (d *tomlDocument) line(path []string) int {
	for _, s := range d.statements {
		if s.within(path) {
			return textfile.Line(d.text, s.start)
		}
	}
	return 0
}

// pair returns the key and value that define exactly path.
func (d *tomlDocument) pair(path []string) (statement, bool) {
	for _, s := range d.statements {
		if !s.header && slices.Equal(s.path, path) {
			return s, true
		}
	}
	return statement{}, false
}
