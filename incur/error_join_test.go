package incur_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

var errLocked = &incur.Error{Code: "LOCKED", Message: "it is locked", Hint: "Unlock it.", Retryable: true}

func failingWith(err error) incur.Definition {
	return incur.Command[incur.None, []string]{Run: func(*bare) ([]string, error) { return nil, err }}
}

func TestCallersGetEveryReason(t *testing.T) {
	a, b := fmt.Errorf("a: %w", errLocked), fmt.Errorf("b: %w", context.DeadlineExceeded)
	both := []string{"LOCKED a: it is locked", "TIMEOUT b: context deadline exceeded"}
	_, partial := incur.Partial([]string{"c"}, a, nil, b)
	type seen struct {
		message, full string
		failures      []string
	}
	each(t, map[string]struct {
		err  error
		want seen
	}{
		"words before":         {a, seen{"it is locked", "a: it is locked", nil}},
		"words on both sides":  {fmt.Errorf("x: %w (twice)", a), seen{"it is locked", "x: a: it is locked (twice)", nil}},
		"Wrap between them":    {fmt.Errorf("y: %w", incur.Wrap(a, "x")), seen{"x: it is locked", "y: x: a: it is locked", nil}},
		"no words":             {fmt.Errorf("%w", errLocked), seen{"it is locked", "", nil}},
		"an address":           {&url.Error{Op: "Get", URL: "http://x/?key=1", Err: errLocked}, seen{"it is locked", "", nil}},
		"a join":               {errors.Join(errors.Join(a), b), seen{"it is locked\nb: context deadline exceeded", "", both}},
		"a private cause":      {&incur.Error{Message: "no", Cause: errors.Join(a, b)}, seen{"no", "", nil}},
		"a cause with data":    {&incur.Error{Message: "2 failed", Data: 1, Cause: errors.Join(a, b)}, seen{"2 failed", "", both}},
		"one cause with data":  {&incur.Error{Message: "1 failed", Data: 1, Cause: errors.Join(a)}, seen{"1 failed", "", both[:1]}},
		"Partial":              {partial, seen{"it is locked\nb: context deadline exceeded", "", both}},
		"a join inside a join": {errors.Join(fmt.Errorf("x: %w", errors.Join(a, a)), b), seen{"it is locked\nb: context deadline exceeded", "x: a: it is locked\na: it is locked\nb: context deadline exceeded", []string{"LOCKED x: a: it is locked", "LOCKED x: a: it is locked", both[1]}}},
	}, func(t *testing.T, _ string, tc struct {
		err  error
		want seen
	}) {
		sh := shellOf(t, failingWith(tc.err))
		var answer struct {
			Error struct {
				Message string
				Details struct {
					FullMessage string
					Failures    []output.Failure
				}
			}
		}
		if err := json.Unmarshal([]byte(sh.Agent().Stdout), &answer); err != nil {
			t.Fatal(err)
		}
		got := seen{message: answer.Error.Message, full: answer.Error.Details.FullMessage}
		for _, failure := range answer.Error.Details.Failures {
			got.failures = append(got.failures, failure.Code+" "+failure.Message)
			for _, text := range []string{sh.Person().Stderr, sh.Agent("--format", "text").Stderr} {
				e2e.Contains(t, text, failure.Message+" ("+failure.Code+")", failure.Hint)
			}
		}
		alike(t, got, tc.want)
		if got.failures == nil {
			e2e.Contains(t, sh.Person().Stderr, got.full)
		}
	})
}

func TestPartialSucceedsWithoutAFailureAndIsNeverRetried(t *testing.T) {
	_, err := incur.Partial(1, nil, (*incur.Error)(nil))
	equal(t, err, nil)
	_, err = incur.Partial(1, errLocked)
	equal(t, incur.AsError(err).Retryable, false)
	equal(t, errors.Is(err, errLocked), true)
}

func TestReasonsAndWordsAreRedacted(t *testing.T) {
	const secret = "hunter2hunter2"
	leak := fmt.Errorf("with %s: %w", secret, errLocked)
	for _, err := range []error{
		leak,
		&incur.Error{Message: "no", Data: 1, Cause: errors.Join(leak, &incur.Error{Code: "X", Hint: secret})},
		errors.Join(fmt.Errorf("%s: %w", secret, &incur.Error{Message: "no", Data: 1})),
	} {
		sh := shellOf(t, incur.Command[incur.None, int]{Run: func(c *bare) (int, error) {
			c.Env.Redact(incur.NewSecret(secret))
			return 0, err
		}})
		if text := sh.Agent().Stdout + sh.Person().Stderr; strings.Contains(text, secret) {
			t.Error(text)
		}
	}
}

type logged struct {
	testing.TB
	lines int
}

func (l *logged) Logf(string, ...any) { l.lines++ }

func TestATestIsToldOfALostResult(t *testing.T) {
	each(t, map[string]int{"": 0, "a": 1}, func(t *testing.T, done string, want int) {
		log := &logged{TB: t}
		incurtest.New(log, appOf(incur.Command[incur.None, []string]{Run: func(*bare) ([]string, error) { return words(done), errLocked }})).Agent()
		equal(t, log.lines, want)
	})
}

func TestPartialSaysEachFailureOnce(t *testing.T) {
	text := func(done []int, failures ...error) string {
		app := incur.New("tool", incur.Options{})
		app.Add(incur.Command[incur.None, []int]{Run: func(*incur.Context[incur.None]) ([]int, error) { return incur.Partial(done, failures...) }})
		return incurtest.New(t, app).Agent("--format", "text").Stderr
	}
	gone := &incur.Error{Code: "GONE", Message: "b"}
	equal(t, text([]int{1}, fmt.Errorf("web: %w", errors.Join(errors.New("a"), gone))),
		"Error (GONE): only part of the work was done\n  web: a (UNKNOWN)\n  web: b (GONE)\n")
	equal(t, text(nil, gone, errors.New("c")), "Error (GONE): 2 failures\n  b (GONE)\n  c (UNKNOWN)\n")
}
