package tojson

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// explain names what the parser's error does not: a character that cannot be seen, or a fence.
func explain(text []byte, err error) error {
	failure, hasPlace := errors.AsType[*yaml.LoadError](err)
	if !hasPlace || failure.Mark.Line == 0 {
		return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if cause := hiddenCause(text, failure.Mark.Line); cause != nil {
		return cause
	}
	return fmt.Errorf("line %d, column %d: %s", failure.Mark.Line, failure.Mark.Column, strings.TrimSpace(failure.Message+" "+failure.ContextMsg))
}

// hiddenCause returns what is likely to have confused the parser at a line, or nil.
func hiddenCause(text []byte, at int) (cause error) {
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		content := strings.TrimLeft(line, " ")
		_, value, _ := strings.Cut(content, ":")
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			return fmt.Errorf("line %d is a Markdown fence; keep only the text between the fences", number)
		case number > at || cause != nil || strings.HasPrefix(content, "#"):
		case number == at && strings.HasPrefix(content, "\t"): // Earlier tabs were accepted, as in a block of text.
			cause = fmt.Errorf("line %d is indented with a tab; use spaces", number)
		case number >= at-1 && (startsWithOddSpace(strings.TrimPrefix(content, "-")) || startsWithOddSpace(value)):
			cause = oddSpaceAt(number)
		}
	}
	return cause
}

// startsWithOddSpace reports a space that looks like a plain one, but is text to YAML.
func startsWithOddSpace(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r != ' ' && unicode.Is(unicode.Zs, r)
}

// isMistakenList reports a list below key that the parser has read as text, for an odd space before or after its dash.
func isMistakenList(key, value *yaml.Node) bool {
	if value.Kind != yaml.ScalarNode || value.Style != 0 || value.Line == key.Line {
		return false
	}
	item, hasDash := strings.CutPrefix(strings.TrimSpace(value.Value), "-")
	return hasDash && (strings.HasPrefix(item, " ") || startsWithOddSpace(item))
}

func oddSpaceAt(line int) error {
	return fmt.Errorf("line %d has a no-break space, or another that is not plain; use plain spaces", line)
}
