package middleware_test

import (
	"context"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/middleware"
)

type noArgs = incur.Context[incur.None]

// run calls an app with one command, wrapped in mw.
func run(command func(*noArgs) (string, error), env string, mw ...incur.Middleware) {
	app := incur.New("tool", incur.Options{})
	app.Use(mw...)
	app.Add(incur.Command[incur.None, string]{Name: "ping", Effect: incur.ReadOnly, Run: command})
	app.Run(context.Background(), incur.Process{Args: []string{"ping"}, Env: strings.Fields(env), Stdout: os.Stdout})
}

func pong(*noArgs) (string, error) { return "pong", nil }

func logCalls(c *incur.Call, next incur.Next) (any, error) {
	result, err := next(c)
	code := "OK"
	if e := incur.AsError(err); e != nil {
		code = e.Code
	}
	fmt.Fprintf(c.Stderr(), "%s over %s: %s\n", c.Command, c.Transport, code)
	return result, err
}

func Example_logger() {
	app := incur.New("tool", incur.Options{})
	app.Use(logCalls)
	app.Add(incur.Command[incur.None, string]{Name: "ping", Run: pong})
	app.Run(context.Background(), incur.Process{Args: []string{"ping"}, Stderr: os.Stdout})
	// Output: ping over cli: OK
}

type credentials struct {
	Token incur.Secret `env:"TOOL_TOKEN" help:"Your access token."`
}

var (
	login       incur.Globals[credentials]
	currentUser incur.Key[string]
)

func auth(users map[string]string) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		token := login.Get(c).Token.Reveal()
		if c.Remote { // the variable would be the server's
			token = c.Header("X-Tool-Token")
		}
		for name, known := range users {
			if subtle.ConstantTimeCompare([]byte(token), []byte(known)) == 1 {
				return next(currentUser.With(c, name))
			}
		}
		return nil, &incur.Error{Code: incur.CodeUnauthorized, Message: "the token is not known", Hint: "Set TOOL_TOKEN."}
	}
}

func Example_auth() {
	app := incur.New("tool", incur.Options{})
	admin := app.Group("admin", incur.GroupOptions{})
	admin.Use(auth(map[string]string{"root": "s3cret"}))
	admin.Add(login, incur.Command[incur.None, string]{Name: "whoami", Run: func(c *incur.Context[incur.None]) (string, error) {
		return currentUser.Get(c.Call), nil
	}})

	for _, env := range []string{"TOOL_TOKEN=s3cret", "TOOL_TOKEN=guess"} {
		app.Run(context.Background(), incur.Process{Args: []string{"admin", "whoami"}, Env: []string{env}, Stdout: os.Stdout})
	}
	// Output:
	// {"ok":true,"data":"root"}
	// {"ok":false,"error":{"code":"UNAUTHORIZED","message":"the token is not known","hint":"Set TOOL_TOKEN."}}
}

func ExampleLogger() {
	run(pong, "", middleware.Logger()) // an agent gets the result and nothing else
	// Output: {"ok":true,"data":"pong"}
}

func ExampleSlog() {
	withoutTimes := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == "duration" {
			return slog.Attr{}
		}
		return a
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTimes}))
	run(pong, "", middleware.Slog(middleware.SlogOptions{Logger: logger}))
	// Output:
	// level=INFO msg=call command=ping transport=cli agent=true code=OK
	// {"ok":true,"data":"pong"}
}

func ExampleTimeout() {
	run(func(c *noArgs) (string, error) {
		<-c.Context().Done()
		return "", c.Context().Err()
	}, "", middleware.Timeout(time.Millisecond))
	// Output: {"ok":false,"error":{"code":"TIMEOUT","message":"ping did not finish in 1ms","retryable":true}}
}

func ExampleRetry() {
	attempts := 0
	run(func(*noArgs) (string, error) {
		if attempts++; attempts < 3 {
			return "", &incur.Error{Code: "BUSY", Retryable: true}
		}
		return fmt.Sprint("attempt ", attempts), nil
	}, "", middleware.Retry(middleware.RetryOptions{Delay: time.Millisecond}))
	// Output: {"ok":true,"data":"attempt 3"}
}

func ExampleOnlyOn() {
	run(pong, "INCUR_ENV=local INCUR_AGENT=0", middleware.OnlyOn(incur.Local))
	// Output: pong
}
