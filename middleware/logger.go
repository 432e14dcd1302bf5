// Package middleware holds ready [incur.Middleware]. It uses only the public
// API, so each is also a model for writing your own.
package middleware

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// Logger tells a person on stderr when a command starts and how it ends. An
// agent is told nothing.
func Logger() incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		if c.Agent {
			return next(c)
		}
		tag := output.Muted.Paint("[" + c.Command + "]")
		c.Say("%s Starting...", tag)
		start := time.Now()
		result, err := next(c)
		took := output.Seconds(time.Since(start).Seconds()).Humanize()
		if e := incur.AsError(err); e != nil {
			c.Say("%s %s (%s) after %s", tag, output.Bad.Paint("Failed"), e.Code, took)
		} else {
			c.Say("%s Done in %s", tag, took)
		}
		return result, err
	}
}

// SlogOptions configures [Slog].
type SlogOptions struct {
	// Logger receives the records. It defaults to text on the call's stderr.
	Logger *slog.Logger
	// Args adds the arguments as JSON, with each [incur.Secret] redacted.
	Args bool
}

// Slog writes one record for each call, whoever made it, with the attributes
// command, transport, agent, duration and code. The code of a success is "OK";
// a failure is logged at the error level, with its message as error. An inner call also has outer.
func Slog(opts SlogOptions) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		start := time.Now()
		result, err := next(c)
		level, attrs := slog.LevelInfo, []slog.Attr{
			slog.String("command", c.Command), slog.String("transport", c.Transport),
			slog.Bool("agent", c.Agent), slog.Duration("duration", time.Since(start)),
		}
		if e := incur.AsError(err); e != nil {
			level, attrs = slog.LevelError, append(attrs, slog.String("code", e.Code), slog.String("error", e.Message))
		} else {
			attrs = append(attrs, slog.String("code", "OK"))
		}
		if c.Outer != nil {
			attrs = append(attrs, slog.String("outer", c.Outer.Command))
		}
		if opts.Args {
			attrs = append(attrs, argsAttr(c.Args))
		}
		cmp.Or(opts.Logger, slog.New(slog.NewTextHandler(c.Stderr(), nil))).LogAttrs(c.Context(), level, "call", attrs...)
		return result, err
	}
}

func argsAttr(args any) slog.Attr {
	line, err := output.Marshal(args, output.JSON)
	if err != nil {
		return slog.String("args", "cannot be encoded: "+err.Error())
	}
	return slog.Any("args", json.RawMessage(line[:len(line)-1]))
}
