// Package jq gives every command the flag --jq, which reshapes its data with a
// jq expression, and gives MCP and HTTP callers the same under "_view".
package jq

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/itchyny/gojq"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// CodeFailed is the error of an expression that fails, or runs past a limit, after the command has run.
const CodeFailed = "JQ_ERROR"

const (
	defaultTimeout = 5 * time.Second
	maxOutput      = 256 << 20
)

// Options configures --jq. Every field may be left out.
type Options struct {
	// Timeout limits an expression's work on one result, or on one item of a stream. It defaults to 5 seconds.
	Timeout time.Duration
	// AllowRemote offers jq to callers on the network. Nothing limits an
	// expression's memory, so allow it only where they are trusted.
	AllowRemote bool
}

// Install adds --jq to app. An expression sees the data alone: no variable, file or module.
func Install(app *incur.App, opts Options) {
	timeout := cmp.Or(opts.Timeout, defaultTimeout)
	app.Extend(incur.Extension{Name: "jq", Transform: &incur.Transform{
		Help:        "Reshape the data with a jq expression. On a stream it runs on each item, or on all as in [inputs.size] | add.",
		AllowRemote: opts.AllowRemote,
		Compile:     func(expression string) (incur.Transformer, error) { return compile(expression, timeout) },
	}})
}

// program is an expression that is known to compile.
type program struct {
	query   *gojq.Query
	timeout time.Duration
	// code is nil if the expression reads inputs, which are fixed when it is compiled.
	code *gojq.Code
}

func compile(expression string, timeout time.Duration) (incur.Transformer, error) {
	if expression == "" {
		return incur.Transformer{}, errors.New("the expression is empty; . keeps everything")
	}
	query, err := gojq.Parse(expression)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		err = fmt.Errorf("%w, at character %d", err, syntax.Offset)
	}
	if err != nil {
		return incur.Transformer{}, err
	}
	p := program{query: query, timeout: timeout}
	if p.code, err = gojq.Compile(query); err != nil {
		_, err = gojq.Compile(query, gojq.WithInputIter(gojq.NewIter[any]()))
	}
	return incur.Transformer{Apply: p.apply, Gathers: p.code == nil}, err
}

func (p program) apply(ctx context.Context, data json.RawMessage) ([]json.RawMessage, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	code := p.code
	if code == nil {
		inputs, isList := value.([]any)
		if !isList {
			inputs = []any{value}
		}
		code, _ = gojq.Compile(p.query, gojq.WithInputIter(gojq.NewIter(inputs...))) // it has compiled before
	}

	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	values, err := collect(code.RunWithContext(limited, value))
	switch {
	case err == nil || ctx.Err() != nil:
		return values, err
	case limited.Err() != nil:
		err = fmt.Errorf("it ran for longer than the limit of %s", p.timeout)
	}
	return nil, &incur.Error{
		Code: CodeFailed, Message: "jq: " + excerpt.UpTo(1000, err.Error()), HTTPStatus: 400,
		Hint: "The command itself has run. The expression starts at the envelope's data.",
	}
}

func collect(results gojq.Iter) (values []json.RawMessage, _ error) {
	const overhead = 32 // of holding one value
	for size := 0; size <= maxOutput; {
		result, more := results.Next()
		err, failed := result.(error)
		if halt, ok := errors.AsType[*gojq.HaltError](err); !more || ok && halt.Value() == nil {
			return values, nil
		}
		if failed {
			return nil, err
		}
		text, err := gojq.Marshal(result)
		if err != nil {
			return nil, err
		}
		values, size = append(values, text), size+len(text)+overhead
	}
	return nil, fmt.Errorf("it gave more than the limit of %d MiB", maxOutput>>20)
}
