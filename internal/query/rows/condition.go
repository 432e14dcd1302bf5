package rows

import (
	"errors"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Condition is a test of one path of a row.
type Condition struct {
	Path     keypath.Path
	operator string
	value    string
	// asJSON and asText are the value's two readings. A row's own value decides which applies.
	asJSON, asText operand
}

// ParseCondition reads PATH=VALUE, also with != < <= > >= and ~.
func ParseCondition(expression string) (Condition, error) {
	path, rest, err := keypath.Cut(expression)
	if err != nil {
		return Condition{}, err
	}
	for _, operator := range []string{"!=", "<=", ">=", "==", "=", "<", ">", "~"} {
		value, found := strings.CutPrefix(rest, operator)
		if !found {
			continue
		}
		c := Condition{Path: path, operator: strings.Replace(operator, "==", "=", 1), value: strings.TrimSpace(value)}
		c.asJSON = operand{class: text}
		if v, err := jsonx.Parse([]byte(c.value)); err == nil && v.Kind() == jsonx.String {
			c.value = v.Text()
		} else if err == nil && v.IsScalar() {
			c.asJSON = operandOf(v)
		}
		if c.asText = typedOperand(c.value); c.operator == "~" {
			c.value = strings.ToLower(c.value)
		}
		return c, nil
	}
	return Condition{}, errors.New("it needs one of = != < <= > >= ~ after the field, as in size>9")
}

// holds is true of a list if it is true of any item, except that != needs it of all.
func (c *Condition) holds(row jsonx.Value) bool {
	return c.matches(c.Path.In(row)) != (c.operator == "!=")
}

func (c *Condition) matches(v jsonx.Value) bool {
	if v.Kind() == jsonx.Array {
		for item := range v.Items() {
			if c.matches(item) {
				return true
			}
		}
		return v.IsEmpty() && c.matches("null")
	}
	if c.operator == "~" {
		return v.Kind() != jsonx.Null && strings.Contains(strings.ToLower(v.Text()), c.value)
	}
	got, want := operandOf(v), &c.asJSON
	if v.Kind() == jsonx.String || v.Kind() == jsonx.Object {
		want = &c.asText
	}
	order := got.compare(want)
	switch isEquality := c.operator == "=" || c.operator == "!="; {
	case got.class == absent:
		return isEquality && (want.class == absent || c.value == "")
	case want == &c.asText && got.class != want.class:
		order = strings.Compare(got.text, want.text)
	case got.class != want.class:
		return false
	}
	switch c.operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	}
	return order == 0
}
