package incurtest_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/output"
)

type bare = incur.Context[incur.None]

// spy keeps the failures that a Shell reports.
type spy struct {
	testing.TB
	failures string
}

func (s *spy) Errorf(format string, a ...any) { s.failures += fmt.Sprintf(format, a...) }

func testApp() *incur.App {
	type stamped struct {
		Content string `json:"content"`
		At      int64  `json:"at"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(
		incur.Command[incur.None, bool]{Name: "cheat", Policy: output.AgentOnly, Run: func(c *bare) (bool, error) { return c.Agent, nil }},
		incur.Command[incur.None, bool]{Name: "cheat-stream", Stream: func(c *bare, send func(bool) error) error { return send(c.Agent) }},
		incur.Command[incur.None, stamped]{Name: "consume", Run: func(c *bare) (stamped, error) {
			c.Say("only a person sees this")
			content, err := os.ReadFile(c.Env.Path("file"))
			if err != nil {
				return stamped{}, err
			}
			time.Sleep(time.Millisecond)
			return stamped{string(content), time.Now().UnixNano()}, os.Remove(c.Env.Path("file"))
		}},
		incur.Command[incur.None, string]{Name: "ask", Stream: func(c *bare, send func(string) error) error {
			colour, err := c.Select("Colour?", "red", "blue")
			if err != nil {
				return err
			}
			password, err := c.Password("Password?")
			if err != nil {
				return err
			}
			return send(colour + " " + password.Reveal() + " " + c.Env.Get("WHO"))
		}},
	)
	return app
}

func TestSameData(t *testing.T) {
	for _, tc := range []struct{ command, volatile, failure string }{
		{"cheat", "", "depends on who asks\nperson: false\nagent:  true"},
		{"cheat-stream", "", "person: [false]\nagent:  [true]"},
		{"cheat --json", "", "cannot run both ways"},
		{"consume", "", "depends on who asks"},
		{"consume", "at", ""},
		{"typo", "", "failed for a person with COMMAND_NOT_FOUND"},
	} {
		watched := &spy{TB: t}
		sh := incurtest.New(watched, testApp())
		sh.WriteFile("file", "once")
		sh.Volatile = []string{tc.volatile}
		sh.SameData(strings.Fields(tc.command)...)
		if !strings.Contains(watched.failures, tc.failure) || tc.failure == "" && watched.failures != "" {
			t.Errorf("%+v reported %q", tc, watched.failures)
		}
	}
}

func TestScriptedAnswersInParallel(t *testing.T) {
	app := testApp()
	for _, who := range []string{"a", "b", "c"} {
		t.Run(who, func(t *testing.T) {
			t.Parallel()
			sh := incurtest.New(t, app)
			sh.Env["WHO"], sh.Answers = who, []string{"blue", "pw"}
			r := sh.Person("ask")
			if got := incurtest.Items[string](t, r); !slices.Equal(got, []string{"blue pw " + who}) || r.Stderr != "? Colour? blue\n? Password? \n" {
				t.Errorf("got %q and %q", got, r.Stderr)
			}
			if r := sh.Person("ask"); r.Err.Code != incur.CodeInputRequired {
				t.Errorf("with no answers: %v", r.Err)
			}
		})
	}
}

func TestALeftOverAnswerFails(t *testing.T) {
	watched := &spy{TB: t}
	sh := incurtest.New(watched, testApp())
	sh.Answers = []string{"y"}
	if sh.Person("cheat"); !strings.Contains(watched.failures, "asked no question") {
		t.Errorf("reported %q", watched.failures)
	}
}
