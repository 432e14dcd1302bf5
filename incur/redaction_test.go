package incur_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

const apiToken = "tok-31415926"

type tokenArgs struct {
	Token incur.Secret `env:"API_TOKEN"`
}

// withToken runs a command whose secret is apiToken.
func withToken(t *testing.T, run func(c *incur.Call) error, middleware ...incur.Middleware) incurtest.Result {
	t.Helper()
	sh := shellOf(t, incur.Command[tokenArgs, int]{Middleware: middleware, Run: func(c *incur.Context[tokenArgs]) (int, error) {
		return 0, run(c.Call)
	}})
	sh.Env["API_TOKEN"] = apiToken
	return sh.Agent()
}

func TestASecretSplitAmongWritesIsRedacted(t *testing.T) {
	each(t, map[string]string{
		"sent " + apiToken + " twice: " + apiToken + "\n": "sent [redacted] twice: [redacted]\n",
		"at the very end " + apiToken:                     "at the very end [redacted]",
		"a mere beginning is not lost: tok-314":           "a mere beginning is not lost: tok-314",
	}, func(t *testing.T, log, want string) {
		r := withToken(t, func(c *incur.Call) error {
			_, err := io.Copy(c.Stderr(), iotest.OneByteReader(strings.NewReader(log)))
			return err
		})
		equal(t, r.Stderr, want)
	})
}

func TestASecretIsRedactedFromEveryPartOfAnError(t *testing.T) {
	each(t, map[string]*incur.Error{
		"a key of the details":  {Details: map[string]any{apiToken: 1}},
		"a nested key":          {Details: map[string]any{"seen": map[string]int{apiToken: 1}}},
		"a field error's path":  {FieldErrors: []output.FieldError{{Path: "keys." + apiToken}}},
		"what a field expected": {FieldErrors: []output.FieldError{{Expected: apiToken}}},
	}, func(t *testing.T, _ string, failure *incur.Error) {
		r := withToken(t, func(*incur.Call) error { return failure })
		e2e.Contains(t, r.Stdout, "[redacted]")
		e2e.Lacks(t, r.Stdout, apiToken)
	})
}

func TestMiddlewareCanRegisterASecret(t *testing.T) {
	const stored = "from-a-file"
	load := func(c *incur.Call, next incur.Next) (any, error) {
		c.Env.Redact(incur.NewSecret(stored))
		return next(c)
	}
	r := withToken(t, func(c *incur.Call) error {
		fmt.Fprintln(c.Stderr(), "using", stored)
		return fmt.Errorf("%s was refused", stored)
	}, load)
	equal(t, r.Stderr, "using [redacted]\n")
	equal(t, r.Err.Message, "[redacted] was refused")
}
