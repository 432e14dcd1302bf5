package incur_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type streamArgs struct {
	N    int `default:"2"`
	Fail bool
}

func usersStream(name string) incur.Command[streamArgs, user] {
	return incur.Command[streamArgs, user]{Name: name, Effect: incur.ReadOnly, Stream: func(c *incur.Context[streamArgs], send func(user) error) error {
		for i := range c.Args.N {
			if err := send(user{int64(i), "ana"}); err != nil {
				return err
			}
		}
		if c.Args.Fail {
			return errors.New("lost")
		}
		return nil
	}}
}

const (
	twoChunks  = `{"type":"chunk","data":{"id":0,"name":"ana"}}` + "\n" + `{"type":"chunk","data":{"id":1,"name":"ana"}}` + "\n"
	doneRecord = `{"type":"done","ok":true}` + "\n"
	lostRecord = `{"type":"error","ok":false,"error":{"code":"UNKNOWN","message":"lost"}}` + "\n"
)

func TestStreams(t *testing.T) {
	sh := shellOf(t, usersStream(""))
	each(t, map[string]string{
		"":                           twoChunks + doneRecord,
		"--format jsonl --fail":      twoChunks + lostRecord,
		"--n 0":                      doneRecord,
		"--n 1 --filter-output name": `{"type":"chunk","data":{"name":"ana"}}` + "\n" + doneRecord,
		"--format toon":              "id: 0\nname: ana\n\nid: 1\nname: ana\n",
		"--format yaml --n 1 --fail": "---\nid: 0\nname: ana\n---\nok: false\nerror:\n  code: UNKNOWN\n  message: lost\n",
		"--format csv --fail":        "id,name\n0,ana\n1,ana\nError (UNKNOWN): lost\n",
		"--format text":              "id  name\n──  ────\n 0  ana\n 1  ana\n",
		"--format text --n 0":        "(none)\n",
	}, func(t *testing.T, line string, want string) {
		r := sh.Agent(words(line)...)
		equal(t, r.Stdout+r.Stderr, want)
		equal(t, r.ExitCode, strings.Count(line, "--fail"))
	})
	for _, line := range []string{"--n x", "--token-limit 5"} {
		if out := sh.Agent(words(line)...).Stdout; !strings.HasPrefix(out, `{"type":"error","ok":false,"error":{"code":"VALIDATION_ERROR"`) || strings.Count(out, "\n") != 1 {
			t.Errorf("%s gave %s", line, out)
		}
	}
}

func TestMiddlewareThatFailsAfterAStream(t *testing.T) {
	app := appOf(usersStream(""))
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		if _, err := next(c); err != nil || c.Repeatable() {
			t.Errorf("next returned %v, and Repeatable is %v", err, c.Repeatable())
		}
		return nil, errors.New("lost")
	})
	equal(t, incurtest.New(t, app).Agent().Stdout, twoChunks+lostRecord)
}

func TestEachItemIsWrittenBeforeSendReturns(t *testing.T) {
	var stdout strings.Builder
	var late func(float64) error
	exit := appOf(incur.Command[incur.None, float64]{Stream: func(c *bare, send func(float64) error) error {
		late = send
		c.Suggest("", "next")
		equal(t, send(1), nil)
		equal(t, stdout.String(), `{"type":"chunk","data":1}`+"\n")
		_ = send(math.NaN()) // ignoring the error does not make a success
		return nil
	}}).Run(t.Context(), incur.Process{Stdout: &stdout})
	closing := strings.Split(stdout.String(), "\n")[1]
	if exit != 1 || !strings.Contains(closing, `"INTERNAL"`) || !strings.Contains(closing, `"meta":{"cta"`) || late(2) == nil {
		t.Errorf("exit %d after %s", exit, &stdout)
	}
}

func TestAStreamsTableStaysAligned(t *testing.T) {
	sh := shellOf(t, incur.Command[incur.None, map[string]string]{Stream: func(_ *bare, send func(map[string]string) error) error {
		return errors.Join(send(map[string]string{"a": "x", "b": "y"}), send(map[string]string{"a": "wide", "b": "y"}), send(map[string]string{"a": "wider", "b": "last"}))
	}})
	equal(t, sh.Person().Stdout, "a  b\n─  ─\nx  y\n\na       b\n──────  ─\nwide    y\nwider   last\n")
}

func TestAFailedProgressShowsTheErrorsFirstLine(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, incur.None]{Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		c.Progress("Building", 0)
		return incur.None{}, errors.New("go failed:\nmain.go has a fault")
	}})
	e2e.Contains(t, incurtest.New(t, app).Person().Stderr, "✗ Building: go failed\n")
}
