package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// ParseRows reads a file of rows: JSON objects one after another, or one list in JSON or YAML. A blank file has none.
func ParseRows(name string, raw []byte) ([]input.Given, error) {
	text, _, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] == '{' {
		return parseSequence(text)
	}
	list, err := ParseDocument(name, text)
	if err == nil && list.JSON.Kind() != jsonx.Array {
		err = fmt.Errorf("it holds one %s, and no list", list.JSON.Kind())
	}
	return slices.Collect(list.Items()), err
}

// parseSequence reads JSON lines. A row may take up several, as jq prints it.
func parseSequence(text []byte) (rows []input.Given, err error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for {
		start := int(dec.InputOffset())
		value, err := dec.ReadValue()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		var row jsonx.Value
		if err == nil {
			row, err = jsonx.Parse(value)
		} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = syntax.Err
		}
		if err != nil {
			start = len(text) - len(bytes.TrimLeft(text[start:], " \t\r\n"))
			return nil, fmt.Errorf("row %d, which begins on line %d: %w", len(rows)+1, textfile.Line(text, start), err)
		}
		rows = append(rows, input.Given{JSON: row})
	}
}
