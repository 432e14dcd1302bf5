package rows

import (
	"errors"
	"fmt"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Condition is a test of one path of a row.
type Condition struct {
	Path keypath.Path
	// NeedsField keeps != from holding for a row that lacks the field.
	NeedsField bool
	operator   string
	// value has no quotes, and for ~ is in lower case.
	value    string
	isQuoted bool
	// literal is the value as JSON, and empty if it is none.
	literal jsonx.Value
	want    operand
	// start is the value as a time, if it is one that stops early, such as 2026-02.
	start operand
}

const operatorList = "= != < <= > >= ~"

// ParseCondition reads PATH=VALUE, also with != < <= > >= and ~.
func ParseCondition(expression string) (Condition, error) {
	path, rest, err := keypath.Cut(expression)
	if err != nil {
		return Condition{}, err
	}
	for _, operator := range []string{"!=", "<=", ">=", "==", "=", "<", ">", "~"} {
		if value, found := strings.CutPrefix(rest, operator); found {
			return newCondition(path, strings.Replace(operator, "==", "=", 1), strings.TrimSpace(value))
		}
	}
	return Condition{}, errors.New("it needs one of " + operatorList + " after the field, as in size>9")
}

func newCondition(path keypath.Path, operator, value string) (Condition, error) {
	c := Condition{Path: path, operator: operator, value: value}
	if v, err := jsonx.Parse([]byte(value)); err == nil && v.Kind() == jsonx.String {
		c.value, c.isQuoted = v.Text(), true
	} else if err == nil {
		c.literal = v
	}
	c.want, c.start = textOperand(c.value), startOf(c.value)
	if lower := strings.ToLower(c.value); operator == "~" {
		c.value = lower
	} else if !c.isQuoted && (lower == "true" || lower == "false") {
		c.want = operandOf(jsonx.Value(lower))
	}
	if c.isOrder() && c.mayBeMistyped() {
		return c, c.mistyped()
	}
	return c, nil
}

func (c *Condition) isEquality() bool { return c.operator == "=" || c.operator == "!=" }
func (c *Condition) isOrder() bool    { return !c.isEquality() && c.operator != "~" }

// wantsNothing reports whether the value stands for what is absent.
func (c *Condition) wantsNothing() bool {
	return c.isEquality() && (c.literal == "null" || c.value == "")
}

// mayBeMistyped reports whether the value begins like the rest of an operator, as in size=>9.
func (c *Condition) mayBeMistyped() bool {
	isTag := strings.HasPrefix(c.value, "<") && strings.Contains(c.value, ">")
	switch {
	case c.isQuoted || c.value == "" || isTag || strings.HasPrefix(c.value, "~/"):
		return false
	case c.operator == "~":
		return c.value[0] == '='
	}
	return strings.Contains(keypath.Operators, c.value[:1])
}

func (c *Condition) mistyped() error {
	return fmt.Errorf("%s is no operator; use one of %s, or put the text %q in double quotes", c.operator+c.value[:1], operatorList, excerpt.Of(c.value))
}

// startOf completes a time that stops at its year, month or hour. Any other s gives no time.
func startOf(s string) operand {
	const whole = "2006-01-01T00:00"
	if len(s) != len("2006") && len(s) != len("2006-01") && len(s) != len("2006-01-01T00") {
		return operand{}
	}
	return textOperand(s + whole[len(s):])
}

func (c *Condition) wrongValue(want string) error {
	if c.isQuoted {
		return fmt.Errorf("%s is %s, not the text %q", c.Path, want, excerpt.Of(c.value))
	}
	return fmt.Errorf("%s is %s, not %q", c.Path, want, excerpt.Of(c.value))
}
