package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestPlainRemovesMarkup(t *testing.T) {
	for markdown, want := range map[string]string{
		"A **strong**, *stressed*, ***loud*** and _quiet_ word": "A strong, stressed, loud and quiet word",
		"**Use `line` instead**. __Do not__ wait":               "Use 'line' instead. Do not wait",
		"Set `**a**`, `\"b\"` or `[c](d)`":                      `Set '**a**', "b" or '[c](d)'`,
		"## Limits\nOne\nline.\n\n\n---\nTwo":                   "Limits\nOne line.\n\nTwo",
		"> [!NOTE]\n> It is\n> slow.":                           "Note: It is slow.",
		"Either:\n* a\n  or b\n  + c\n2. d":                     "Either:\n- a or b\n  - c\n2. d",
		"Run:\r\n```sh\r\n# a *b*\r\n```\r\nDone":               "Run:\n    # a *b*\nDone",
		"| a  | b |\n|---|:-:|\n| `1` | 2 |":                    "a | b\n'1' | 2",
		"a | b\n--|--\n1 | 2\n3 | 4":                            "a | b\n1 | 2\n3 | 4",
		`See <https://a.test>, [the page][1] and a\_b`:          "See https://a.test, the page and a_b",
	} {
		if got, _ := Plain(markdown); got != want {
			t.Errorf("Plain(%q) = %q, want %q", markdown, got, want)
		}
	}
}

func TestPlainKeepsWhatOnlyLooksLikeMarkup(t *testing.T) {
	for _, text := range []string{"", "*/* or src/**/a/**/*.go", "2 * 3 * 4", "snake_case_name, __init__ and a__b__c", "a[b][c] of <owner>", "#1 is a ` alone"} {
		if got, _ := Plain(text); got != text {
			t.Errorf("Plain(%q) = %q", text, got)
		}
	}
}

func TestPlainNumbersLinksToTheWeb(t *testing.T) {
	text, addresses := Plain("[A\nb](https://a.test/x_(y) \"Title\"), [c](#here), [`d`](https://d.test) and [e](https://a.test/x_(y))")
	if text != "A b [1], c, 'd' [2] and e [1]" || !slices.Equal(addresses, []string{"https://a.test/x_(y)", "https://d.test"}) {
		t.Errorf("got %q and %q", text, addresses)
	}
}

func TestFirstSentence(t *testing.T) {
	for _, c := range []struct {
		markdown, want string
		hasMore        bool
	}{
		{"", "", false},
		{"The name.", "The name.", false},
		{"The\n[name](https://a.test). Or a number. Or not.", "The name.", true},
		{"A state (e.g. Open) of v1.2 etc. and so on", "A state (e.g. Open) of v1.2 etc. and so on", false},
		{`It is "x." It is not y.`, `It is "x."`, true},
		{"A title\n\nIts text", "A title", true},
		{"One of:\n\n- a\n- b", "One of: - a - b", false},
		{"名前。数。", "名前。", true},
		{strings.Repeat("word ", 20), strings.Repeat("word ", 9) + "word…", true},
	} {
		if got, hasMore := FirstSentence(c.markdown, 50); got != c.want || hasMore != c.hasMore {
			t.Errorf("FirstSentence(%q) = %q, %v, want %q, %v", c.markdown, got, hasMore, c.want, c.hasMore)
		}
	}
}
