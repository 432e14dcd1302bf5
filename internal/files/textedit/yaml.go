package textedit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/yamlenc"
)

// YAML is a document whose root is a mapping, or that is empty. Edits return new text.
//
// A block mapping is edited line by line. One in braces is written anew by the encoder,
// which keeps comments and order but not spacing. An edit may be wrong where anchors
// and merges are involved, so read the result back.
type YAML struct {
	lines    []string // without their endings
	eol      string
	document *yaml.Node
}

// ParseYAML reads the first document of text.
func ParseYAML(text []byte) (*YAML, error) {
	d := &YAML{eol: LineEnding(text), document: &yaml.Node{}}
	for line := range strings.Lines(string(text)) {
		d.lines = append(d.lines, strings.TrimRight(line, "\r\n"))
	}
	return d, yaml.Unmarshal([]byte(strings.Join(d.lines, "\n")+"\n"), d.document) // the parser doubles a CRLF after a comment
}

// entry is a key of a mapping, with its value. The root has no key.
type entry struct{ key, value, mapping *yaml.Node }

func (e entry) indent() int { return e.key.Column - 1 }

// descend follows path as far as it exists, and reports whether all on the way is in block style.
func (d *YAML) descend(path []string) (found entry, rest []string, isBlock bool) {
	found.value, isBlock = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, true
	if len(d.document.Content) > 0 {
		found.value = d.document.Content[0]
	}
	for depth, key := range path {
		mapping, at := found.value, -1
		isBlock = isBlock && mapping.Style&yaml.FlowStyle == 0 && (mapping.Kind == yaml.MappingNode || mapping.Value == "")
		for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == key {
				at = i
			}
		}
		if at < 0 {
			return found, path[depth:], isBlock
		}
		found = entry{mapping.Content[at], mapping.Content[at+1], mapping}
	}
	return found, nil, isBlock
}

// Set stores value at path, creating the mappings that lead to it.
func (d *YAML) Set(path []string, value jsonx.Value) ([]byte, error) {
	found, missing, isBlock := d.descend(path)
	switch {
	case !isBlock:
		return d.setAndEncode(found, missing, value)
	case len(missing) == 0:
		first := d.lines[found.key.Line-1]
		line := first[:strings.IndexByte(first, ':')+1] + " " + inYAML(value) + commentOf(first, found)
		return d.with(found.key.Line-1, d.end(found), line), nil
	}
	at, indent := len(d.lines), 0
	if siblings := found.value.Content; len(siblings) > 0 {
		last := entry{key: siblings[len(siblings)-2], value: siblings[len(siblings)-1]}
		at, indent = d.end(last), last.indent()
	} else if found.key != nil {
		at, indent = found.key.Line, found.indent()+d.step()
	}
	var added []string
	for i, key := range missing {
		added = append(added, strings.Repeat(" ", indent+i*d.step())+inYAML(jsonx.Quote(key))+":")
	}
	added[len(added)-1] += " " + inYAML(value)
	return d.with(at, at, added...), nil
}

// Remove deletes path, which must exist. The comments above it stay.
func (d *YAML) Remove(path []string) ([]byte, error) {
	found, missing, isBlock := d.descend(path)
	switch {
	case len(missing) > 0: // it comes from a merge or an alias
		return d.with(0, 0), nil
	case isBlock:
		return d.with(found.key.Line-1, d.end(found)), nil
	}
	at := slices.Index(found.mapping.Content, found.key)
	found.mapping.Content = slices.Delete(found.mapping.Content, at, at+2)
	return d.encode()
}

// end returns the number of the last line of e.
func (d *YAML) end(e entry) int {
	last := e.key.Line
	for i := last; i < len(d.lines); i++ {
		text := strings.TrimLeft(d.lines[i], Blanks)
		indent := len(d.lines[i]) - len(text)
		isItem := indent == e.indent() && (text == "-" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "]") || strings.HasPrefix(text, "}"))
		isComment := strings.HasPrefix(text, "#") && (indent <= e.indent() || e.value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0)
		switch {
		case text == "" || isComment:
		case indent > e.indent() || isItem:
			last = i + 1
		default:
			return last
		}
	}
	return last
}

// step returns the file's unit of indentation.
func (d *YAML) step() int {
	for _, root := range d.document.Content {
		for i := 1; i < len(root.Content); i += 2 {
			if inner := root.Content[i]; inner.Kind == yaml.MappingNode && inner.Style&yaml.FlowStyle == 0 {
				return max(inner.Content[0].Column-root.Content[0].Column, 1)
			}
		}
	}
	return 2
}

// commentOf returns the comment at the end of e's first line, with the space before it.
func commentOf(line string, e entry) string {
	for _, comment := range []string{e.value.LineComment, e.key.LineComment} {
		if at := strings.LastIndex(line, comment); comment != "" && at >= 0 {
			return line[len(strings.TrimRight(line[:at], Blanks)):]
		}
	}
	return ""
}

// with returns the text with added in place of the lines from start up to end.
func (d *YAML) with(start, end int, added ...string) []byte {
	var text []byte
	for _, line := range slices.Concat(d.lines[:start], added, d.lines[end:]) {
		text = append(append(text, line...), d.eol...)
	}
	return text
}

// inYAML writes a value on one line.
func inYAML(value jsonx.Value) string {
	text, err := yamlenc.Append(nil, value)
	if plain := strings.TrimSuffix(string(text), "\n"); err == nil && value.IsScalar() && !strings.Contains(plain, "\n") {
		return plain
	}
	return oneLine(value)
}

func (d *YAML) setAndEncode(found entry, missing []string, value jsonx.Value) ([]byte, error) {
	for _, key := range slices.Backward(missing) {
		value = jsonx.Value("{}").With(key, value)
	}
	var parsed yaml.Node
	if err := yaml.Unmarshal([]byte(oneLine(value)), &parsed); err != nil {
		return nil, err
	}
	added := parsed.Content[0]
	if len(missing) > 0 && found.value.Kind == yaml.MappingNode {
		found.value.Content = append(found.value.Content, added.Content...)
	} else {
		added.HeadComment, added.LineComment, added.FootComment = found.value.HeadComment, found.value.LineComment, found.value.FootComment
		*found.value = *added
	}
	return d.encode()
}

func (d *YAML) encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(max(d.step(), 2))
	err := errors.Join(encoder.Encode(d.document), encoder.Close())
	return bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(d.eol)), err
}
