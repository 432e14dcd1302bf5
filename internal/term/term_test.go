package term

import (
	"slices"
	"strings"
	"testing"
)

type screen struct{}

func (screen) TerminalWidth() int { return 40 }

func TestColour(t *testing.T) {
	for _, tc := range []struct {
		stream any
		env    map[string]string
		want   bool
	}{
		{screen{}, nil, true},
		{screen{}, map[string]string{"NO_COLOR": "1"}, false},
		{screen{}, map[string]string{"TERM": "dumb"}, false},
		{nil, nil, false},
		{nil, map[string]string{"CLICOLOR_FORCE": "1"}, true},
		{nil, map[string]string{"CLICOLOR_FORCE": "0"}, false},
		{nil, map[string]string{"CLICOLOR_FORCE": "1", "NO_COLOR": "1"}, false},
	} {
		info := Inspect(tc.stream, func(name string) string { return tc.env[name] })
		if got := strings.Contains(info.Paint(Good, "x"), "\x1b[32m"); got != tc.want {
			t.Errorf("%T with %v: colour is %v", tc.stream, tc.env, got)
		}
	}
}

func TestSafe(t *testing.T) {
	const in = "a\x1b[2J\r\u009b\xff\u202e\n日本"
	if got, want := Safe(in), `a\x1b[2J\r\u009b\xff\u202e`+"\n日本"; got != want {
		t.Errorf("Safe = %q, want %q", got, want)
	}
	if got := SafeLine("a\nb\tc"); got != `a\nb\tc` {
		t.Errorf("SafeLine = %q", got)
	}
}

func TestWrap(t *testing.T) {
	for _, tc := range []struct {
		text  string
		width int
		want  []string
	}{
		{"one two three", 7, []string{"one two", "three"}},
		{"abcdefgh", 3, []string{"abc", "def", "gh"}},
		{"日本語です", 5, []string{"日本", "語で", "す"}},
		{"日本", 1, []string{"日", "本"}},
		{"a long line\nb", 0, []string{"a long line", "b"}},
	} {
		if got := Wrap(tc.text, tc.width); !slices.Equal(got, tc.want) {
			t.Errorf("Wrap(%q, %d) = %q", tc.text, tc.width, got)
		}
	}
}

func TestPlainTextIsJudgedHoweverItIsDivided(t *testing.T) {
	for text, want := range map[string]bool{
		"a\tb\r\n": true, "é ś 日本 😀": true, "caf\xe9 \xe9t\xe9": true,
		"\x1b[2J": false, "a\u009b2J": false, "a\u202eb": false, "\x9b2J": false, "\xe6\x1b[": false, "\x00": false,
	} {
		for size := 1; size <= len(text); size++ {
			var plain PlainText
			got := true
			for piece := range slices.Chunk([]byte(text), size) {
				got = got && plain.Admits(piece)
			}
			if got != want {
				t.Errorf("%q in pieces of %d: got %t", text, size, got)
			}
		}
	}
}
