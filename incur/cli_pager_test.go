//go:build unix

package incur_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const markingPager = `PAGER=echo "paged with $LESS"; cat`

func TestThePagerStartsOnlyForAPersonsLongText(t *testing.T) {
	for _, tc := range []struct{ env, line, want string }{
		{"", "numbers 24", "paged with FRX"},
		{"", "numbers --help", "paged with FRX"},
		{"LESS=S", "numbers 24", "paged with S"},
		{"FIXTURE_PAGER=echo paged by its own", "numbers 24", "paged by its own"},
		{"", "numbers 23", ""},
		{"", "numbers 99 --format text", ""},
		{"", "stream 99", ""},
		{"", "--llms-full", ""},
		{"FIXTURE_PAGER=", "numbers 99", ""},
		{"CI=1", "numbers 99", ""},
		{"GEMINI_CLI=1", "numbers 99", ""},
		{"TERM=dumb", "numbers 99", ""},
	} {
		p := fixture(t).With(markingPager)
		if tc.env != "" {
			p = p.With(tc.env)
		}
		s := p.Terminal(words(tc.line)...)
		exit := s.Wait()
		if first, _, _ := strings.Cut(s.Text(), "\n"); exit != 0 || strings.HasPrefix(first, "paged") != (tc.want != "") || !strings.HasPrefix(first, tc.want) {
			t.Errorf("%+v: exit %d after %q", tc, exit, first)
		}
	}
	if r := fixture(t).With(markingPager, "INCUR_AGENT=0").Pipe("numbers", "99"); strings.Contains(r.Stdout, "paged") {
		t.Error("a pipe was paged")
	}
}

func TestLeavingThePagerIsASuccess(t *testing.T) {
	s := fixture(t).With("PAGER=head -1").Terminal("numbers", "50000")
	equal(t, s.Wait(), 0)
	equal(t, s.Text(), "item 50000\n")

	const waiting = "PAGER=sh -c 'echo open; exec sleep 60'"
	s = fixture(t).With(waiting).Terminal("numbers", "99").Expect("open").Type(ctrlC)
	if exit := s.Wait(); exit != 0 || strings.Contains(s.Text(), "item") {
		t.Errorf("Ctrl-C: exit %d after:\n%s", exit, s.Text())
	}

	s = fixture(t).With(waiting).Terminal("numbers", "99").Expect("open")
	signal(t, s.Cmd.Process, syscall.SIGTERM)
	equal(t, s.Wait(), 0)
}

func TestABrokenPagerLosesNothing(t *testing.T) {
	for _, pager := range []string{"no-such-pager", "false"} {
		s := fixture(t).With("PAGER="+pager).Terminal("numbers", "99")
		equal(t, s.Wait(), 0)
		e2e.Contains(t, s.Text(), `Warning: the pager "`+pager+`" failed`, "item 99\n", "item 1\n")
	}
}
