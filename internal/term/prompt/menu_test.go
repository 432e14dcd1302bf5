package prompt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/term"
)

func TestAMenuShowsWhatMatchesInTheRowsItHas(t *testing.T) {
	q := Question{Text: "Which image?"}
	for n := range 30 {
		q.Choices = append(q.Choices, fmt.Sprint("debian-", n))
	}
	m := menu{Question: q, matches: q.Choices}
	for _, pressed := range []key{'-', '2', keyPageDown} {
		m.press(pressed, 3)
	}
	lines, _ := m.lines(term.Info{Width: 80}, 7)
	want := `? Which image?
/ -2
  debian-21
❯ debian-22
  debian-23
  4/11 of 30  ↑↓ move, Enter picks, Esc clears`
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
