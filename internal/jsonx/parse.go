package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// The limits on JSON that comes from a caller.
const (
	MaxBytes = 16 << 20
	MaxDepth = 128
)

// ErrTooLarge reports input over [MaxBytes].
var ErrTooLarge = errors.New("larger than the limit of 16 MiB")

// Parse checks a caller's JSON and compacts it. It refuses repeated keys,
// invalid UTF-8, trailing text and input beyond the limits. A syntax error
// names its line and column.
func Parse(text []byte) (Value, error) {
	if len(text) > MaxBytes {
		return "", ErrTooLarge
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for started := false; !started || dec.StackDepth() > 0; started = true {
		if _, err := dec.ReadToken(); err != nil {
			return "", describe(text, err)
		}
		if dec.StackDepth() > MaxDepth {
			return "", fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
		}
	}
	if rest := bytes.TrimLeft(text[dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return "", at(text, len(text)-len(rest), "unexpected text after the value")
	}
	compact := jsontext.Value(bytes.Clone(text))
	if err := compact.Compact(); err != nil {
		return "", err
	}
	return Value(compact), nil
}

// Compact is [Parse] for JSON that a service has sent: it has no limit on size,
// and takes repeated keys and invalid UTF-8.
func Compact(text []byte) (Value, error) {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(text).IsValid(lenient...) {
		_, err := jsontext.AppendFormat(nil, text, lenient...)
		return "", describe(text, err)
	}
	// Formatting would hold a large text twice more.
	var compact strings.Builder
	compact.Grow(len(text))
	for i := 0; i < len(text); {
		for i < len(text) && text[i] <= ' ' {
			i++
		}
		start := i
		for ; i < len(text) && text[i] > ' '; i++ {
			if text[i] == '"' {
				for i++; text[i] != '"'; i++ {
					if text[i] == '\\' {
						i++
					}
				}
			}
		}
		compact.Write(text[start:i])
	}
	return Value(compact.String()), nil
}

// IsDeeperThan reports whether v has more than that many levels of arrays and objects.
func (v Value) IsDeeperThan(levels int) bool {
	dec := jsontext.NewDecoder(strings.NewReader(string(v)), jsontext.AllowDuplicateNames(true))
	for dec.StackDepth() <= levels {
		if _, err := dec.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func describe(text []byte, err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("empty")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return at(text, int(syntax.ByteOffset), fmt.Sprintf("the key %q is repeated", excerpt.Of(syntax.JSONPointer.LastToken())))
	}
	return at(text, int(syntax.ByteOffset), syntax.Err.Error())
}

func at(text []byte, offset int, problem string) error {
	before := text[:min(offset, len(text))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %s", line, column, problem)
}
