package middleware_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/middleware"
)

type deployArgs struct {
	Fail  bool
	Token incur.Secret `env:"TOKEN"`
}

func shell(t *testing.T, def incur.Definition, mw ...incur.Middleware) *incurtest.Shell {
	app := incur.New("tool", incur.Options{})
	app.Use(mw...)
	app.Add(def)
	return incurtest.New(t, app)
}

// deploy takes two seconds of the bubble's clock.
var deploy = incur.Command[deployArgs, int]{Name: "deploy", Run: func(c *incur.Context[deployArgs]) (int, error) {
	select {
	case <-c.Context().Done():
		return 0, errors.New("signal: killed")
	case <-time.After(2 * time.Second):
	}
	if c.Args.Fail {
		return 0, errors.New("refused " + c.Args.Token.Reveal())
	}
	return 1, nil
}}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %q\nwant: %q", got, want)
	}
}

func TestLogger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sh := shell(t, deploy, middleware.Logger())
		expect(t, sh.Person("deploy").Stderr, "[deploy] Starting...\n[deploy] Done in 2s\n")
		expect(t, sh.Person("deploy", "--fail").Stderr, "[deploy] Starting...\n[deploy] Failed (UNKNOWN) after 2s\nError (UNKNOWN): refused\n")
		expect(t, sh.Agent("deploy").Stderr+sh.Person("deploy", "--json", "--fail").Stderr, "")
	})
}

func TestSlog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		sh := shell(t, deploy, middleware.Slog(middleware.SlogOptions{}),
			middleware.Slog(middleware.SlogOptions{Logger: slog.New(slog.NewJSONHandler(&log, nil)), Args: true}))
		sh.Env["TOKEN"] = "s3cret"
		sh.Person("deploy", "--fail")
		_, record, _ := strings.Cut(log.String(), `"level"`)
		expect(t, record, `:"ERROR","msg":"call","command":"deploy","transport":"cli","agent":false,"duration":2000000000,`+
			`"code":"UNKNOWN","error":"refused [redacted]","args":{"Fail":true,"Token":"[redacted]"}}`+"\n")
		_, record, _ = strings.Cut(sh.Agent("deploy").Stderr, " ")
		expect(t, record, "level=INFO msg=call command=deploy transport=cli agent=true duration=2s code=OK\n")
	})
}

func TestTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expect(t, shell(t, deploy, middleware.Timeout(time.Second)).Agent("deploy").Stdout,
			`{"ok":false,"error":{"code":"TIMEOUT","message":"deploy did not finish in 1s: signal: killed","retryable":true}}`+"\n")
		expect(t, shell(t, deploy, middleware.Timeout(time.Second)).Person("deploy").Err.Code, "TIMEOUT")
		for _, limit := range []time.Duration{0, 3 * time.Second} {
			sh := shell(t, deploy, middleware.Timeout(limit))
			expect(t, sh.Agent("deploy").Data+sh.Person("deploy").Data, "11")
		}
	})
}

func TestRetry(t *testing.T) {
	busy := &incur.Error{Code: "BUSY", Retryable: true}
	for _, tc := range []struct {
		name              string
		effect            incur.Effect
		idempotent, sends bool
		err               error
		attempts          int
	}{
		{name: "read-only", effect: incur.ReadOnly, err: busy, attempts: 4},
		{name: "opted in", idempotent: true, err: busy, attempts: 4},
		{name: "writes", err: busy, attempts: 1},
		{name: "not retryable", effect: incur.ReadOnly, err: errors.New("no"), attempts: 1},
		{name: "has sent", effect: incur.ReadOnly, sends: true, err: busy, attempts: 1},
		{name: "succeeds", effect: incur.ReadOnly, attempts: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			attempts, start := 0, time.Now()
			shell(t, incur.Command[incur.None, int]{Effect: tc.effect, Idempotent: tc.idempotent, Stream: func(_ *incur.Context[incur.None], send func(int) error) error {
				if attempts++; tc.sends {
					return errors.Join(send(1), tc.err)
				}
				return tc.err
			}}, middleware.Retry(middleware.RetryOptions{Attempts: 4, Delay: 2 * time.Second, MaxDelay: 6 * time.Second})).Agent()
			waited := time.Since(start) // half to all of 2, 4 and 6 seconds
			if attempts != tc.attempts || attempts == 4 && (waited < 6*time.Second || waited > 12*time.Second) {
				t.Errorf("%s: %d attempts in %s", tc.name, attempts, waited)
			}
		})
	}
}

func TestRetryStopsWaitingWhenTheCallEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r := shell(t, incur.Command[incur.None, int]{Effect: incur.ReadOnly, Run: func(*incur.Context[incur.None]) (int, error) {
			return 0, &incur.Error{Retryable: true}
		}}, middleware.Timeout(time.Second), middleware.Retry(middleware.RetryOptions{Delay: time.Hour})).Agent()
		expect(t, r.Err.Code+" "+time.Since(start).String(), "TIMEOUT 1s")
	})
}

func TestOnlyOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sh := shell(t, deploy, middleware.OnlyOn(incur.Server))
		expect(t, sh.Person("deploy").Stderr, "Error (WRONG_MACHINE): deploy runs only on a server machine, and this is a local\n  machine\n\n  If that is wrong, set INCUR_ENV=server.\n")
		sh.Env["INCUR_ENV"] = "server"
		expect(t, sh.Agent("deploy").Data, "1")
	})
}

// slowPerson is a terminal at which an answer takes an hour.
type slowPerson struct{ bytes.Buffer }

func (*slowPerson) TerminalWidth() int { return 80 }

func (*slowPerson) NextAnswer() (string, bool) {
	time.Sleep(time.Hour)
	return "y", true
}

func TestTimeoutDoesNotCountAPersonsHesitation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		risky := deploy
		risky.Effect = incur.Destructive
		for limit, want := range map[time.Duration]int{3 * time.Second: 0, time.Second: 1} {
			app, tty := incur.New("tool", incur.Options{}), &slowPerson{}
			app.Use(middleware.Timeout(limit))
			app.Add(risky)
			if exit := app.Run(t.Context(), incur.Process{Args: []string{"deploy"}, Stdin: tty, Stdout: tty, Stderr: tty}); exit != want {
				t.Errorf("with %s: exit %d after %s", limit, exit, tty)
			}
		}
	})
}

func TestRetryDoesNotRunOnUsedUpStdin(t *testing.T) {
	attempts := 0
	sh := shell(t, incur.Command[incur.None, int]{Idempotent: true, Run: func(c *incur.Context[incur.None]) (int, error) {
		attempts++
		_, err := io.ReadAll(c.Stdin())
		return 0, &incur.Error{Retryable: true, Cause: err}
	}}, middleware.Retry(middleware.RetryOptions{}))
	sh.Stdin = "once"
	if sh.Agent(); attempts != 1 {
		t.Errorf("%d attempts", attempts)
	}
}

func TestRetryHeedsRetryAfter(t *testing.T) {
	for delay, want := range map[time.Duration]string{5 * time.Second: "3 attempts in 10s", time.Hour: "1 attempts in 0s"} {
		synctest.Test(t, func(t *testing.T) {
			attempts, start := 0, time.Now()
			shell(t, incur.Command[incur.None, int]{Effect: incur.ReadOnly, Run: func(*incur.Context[incur.None]) (int, error) {
				attempts++
				return 0, &incur.Error{RetryAfter: delay}
			}}, middleware.Retry(middleware.RetryOptions{})).Agent()
			expect(t, fmt.Sprint(attempts, " attempts in ", time.Since(start)), want)
		})
	}
}
