package middleware_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

func audit(log *slog.Logger) func(incur.Outcome) {
	return func(o incur.Outcome) {
		code := "OK"
		if o.Err != nil {
			code = o.Err.Code
		}
		log.Info("call", "user", currentUser.Get(o.Call), "from", o.Call.RemoteAddr, "command", o.Call.Command, "code", code)
	}
}

func Example_audit() {
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	app := incur.New("tool", incur.Options{})
	app.Observe(audit(slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))))
	app.Use(auth(map[string]string{"root": "s3cret"}))
	app.Add(login, incur.Command[incur.None, string]{Name: "ping", Run: pong})
	for _, token := range []string{"s3cret", "guess"} {
		_, _ = app.Invoke(context.Background(), incur.Request{Path: []string{"ping"}, RemoteAddr: "192.0.2.1:80", Header: map[string][]string{"X-Tool-Token": {token}}})
	}
	// Output:
	// level=INFO msg=call user=root from=192.0.2.1:80 command=ping code=OK
	// level=INFO msg=call user="" from=192.0.2.1:80 command=ping code=UNAUTHORIZED
}

func approveInProd(environment func(c *incur.Call) string) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		if c.Info().Effect != incur.ReadOnly && environment(c) == "prod" {
			if err := incur.RequireConfirmation(c, "Run "+c.Command+" in prod?"); err != nil {
				return nil, err
			}
		}
		return next(c)
	}
}

func Example_approval() {
	app := incur.New("tool", incur.Options{})
	app.Use(approveInProd(func(*incur.Call) string { return "prod" }))
	app.Add(incur.Command[incur.None, string]{Name: "deploy", Run: func(*incur.Context[incur.None]) (string, error) { return "done", nil }})

	_, err := app.Invoke(context.Background(), incur.Request{Path: []string{"deploy"}})
	fmt.Println(err)
	// Output: deploy was not confirmed, so nothing was run: Run deploy in prod?
}

var needsRole incur.Key[string]

func checkRoles(rolesOf map[string][]string) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		role, needed := needsRole.Of(c.Info())
		if needed && !slices.Contains(rolesOf[currentUser.Get(c)], role) {
			return nil, &incur.Error{Code: incur.CodeForbidden, Message: c.Command + " needs the role " + role}
		}
		return next(c)
	}
}

func Example_roles() {
	app := incur.New("tool", incur.Options{})
	app.Add(login)
	app.Use(auth(map[string]string{"root": "s3cret", "guest": "open"}), checkRoles(map[string][]string{"root": {"admin"}}))
	db := app.Group("db", incur.GroupOptions{Annotations: []incur.Annotation{needsRole.Annotate("admin")}})
	db.Add(incur.Command[incur.None, string]{Name: "ping", Run: pong})
	for _, env := range []string{"TOOL_TOKEN=s3cret", "TOOL_TOKEN=open"} {
		app.Run(context.Background(), incur.Process{Args: []string{"db", "ping"}, Env: []string{env}, Stdout: os.Stdout})
	}
	// Output:
	// {"ok":true,"data":"pong"}
	// {"ok":false,"error":{"code":"FORBIDDEN","message":"db ping needs the role admin"}}
}

func diskCache(dir string, life time.Duration) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		if info := c.Info(); info.Effect != incur.ReadOnly || info.Streams {
			return next(c)
		}
		name := fmt.Sprintf("%x-%s.json", currentUser.Get(c), incur.Fingerprint(c, sha256.New()))
		path := filepath.Join(dir, name)
		if file, err := os.Stat(path); err == nil && time.Since(file.ModTime()) < life {
			stored, _ := os.ReadFile(path)
			if result, err := incur.DecodeResult(c, stored); err == nil {
				return result, nil
			}
		}
		result, err := next(c)
		if err != nil || !incur.IsWhole(c) {
			return result, err
		}
		if text, err := output.Marshal(result, output.JSON); err == nil && os.MkdirAll(dir, 0o700) == nil {
			_ = os.WriteFile(path, text, 0o600) // without it the command only runs again
		}
		return result, nil
	}
}

func Example_diskCache() {
	dir, _ := os.MkdirTemp("", "cache")
	defer os.RemoveAll(dir)
	runs := 0
	for range 2 {
		run(func(*noArgs) (string, error) {
			runs++
			return fmt.Sprint("run ", runs), nil
		}, "", diskCache(dir, time.Minute))
	}
	// Output:
	// {"ok":true,"data":"run 1"}
	// {"ok":true,"data":"run 1"}
}

func ExampleRateLimit() {
	limit := middleware.RateLimit(1, time.Minute, middleware.CallerIP)
	run(pong, "", limit)
	run(pong, "", limit)
	// Output:
	// {"ok":true,"data":"pong"}
	// {"ok":false,"error":{"code":"RATE_LIMITED","message":"the allowance of 1 in 1m0s is used up, so nothing was run","retryable":true,"retryAfter":60}}
}

func ExampleMaxConcurrent() {
	run(pong, "", middleware.MaxConcurrent(8, 2*time.Second))
	// Output: {"ok":true,"data":"pong"}
}
