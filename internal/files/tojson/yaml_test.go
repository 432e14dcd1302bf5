package tojson

import (
	"fmt"
	"strings"
	"testing"
)

var generous = Limits{Size: 128 << 20, Memory: 1 << 30}

func TestAFaultInYAMLIsNamedByItsCause(t *testing.T) {
	const tab, space = "line 2 is indented with a tab", "has a no-break space"
	for _, c := range [][2]string{
		{"a:\n\tb: 1\n", tab},
		{"a: 1\n\tb: 1\n", tab},
		{"a:\n  \tb: 1\n", tab},
		{"a:\n\t- 1\n", tab},
		{"a: |\n\ttext\n", tab},
		{"a:\n\u00a0\u00a0b: 1\n", "line 2 " + space},
		{"a:\n \u00a0b: 1\n", "line 2 " + space},
		{"a:\n\u3000b: 1\n", "line 2 " + space},
		{"a:\n  b: 1\n\u00a0 c: 2\n", "line 3 " + space},
		{"a:\n\u00a0\u00a0- 1\n", "line 2 " + space},
		{"a:\n\u00a0\u00a0- 1\n\u00a0\u00a0- 2\nb: 1\n", "line 2 " + space},
		{"a:\n \u00a0- 1\n \u00a0- 2\n", "line 2 " + space},
		{"a:\n  -\u00a01\n  -\u00a02\n", "line 2 " + space},
		{"a:\u00a01\nb: 2\n", "line 1 " + space},
		{"a:\u00a01\n", "line 1 " + space},
		{"```yaml\na: 1\n```\n", "line 1 is a Markdown fence"},
		{"Here it is:\n\n```\na: 1\n```\n", "line 3 is a Markdown fence"},
		{"~~~\na: 1\n~~~\n", "line 1 is a Markdown fence"},
		{"a: |\n  text\n  \ttab\n  ```\nb: c: d\n", "line 5, column 5: mapping values"},
	} {
		if got, err := YAML([]byte(c[0]), generous); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q gave %s, %v; want %q", c[0], got, err, c[1])
		}
	}
}

func TestOddSpacesInTextAreKept(t *testing.T) {
	got, err := YAML([]byte("\"\u00a0a\": b\u00a0c\nd: |\n  \u00a0e\n  \tf\ng: note:\u00a0h\ni:\n  Prix\u00a0:\u00a05 euros\n"), generous)
	if want := "{\"\u00a0a\":\"b\u00a0c\",\"d\":\"\u00a0e\\n\\tf\\n\",\"g\":\"note:\u00a0h\",\"i\":\"Prix\u00a0:\u00a05 euros\"}"; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

// nestedAliases returns a short text whose last list holds ten to the power of levels items.
func nestedAliases(levels int) []byte {
	text := []byte("a0: &a0 x\n")
	for i := range levels {
		text = fmt.Appendf(text, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}

func TestAliasesAreExpandedOnceAndOnlySoFar(t *testing.T) {
	if got, err := YAML(nestedAliases(5), generous); err != nil || strings.Count(string(got), "x") != 111_111 {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	allocations := testing.AllocsPerRun(1, func() {
		if _, err := YAML(nestedAliases(12), generous); err == nil || !strings.Contains(err.Error(), "limit of 16 MiB, with its aliases") {
			t.Errorf("got %v", err)
		}
	})
	if allocations > 10_000 {
		t.Errorf("the refusal took %.0f allocations", allocations)
	}
	if _, err := YAML([]byte("a: &a [*a]"), generous); err == nil {
		t.Error("an anchor that holds itself was read")
	}
}

func BenchmarkRefusalOfNestedAliases(b *testing.B) {
	for b.Loop() {
		_, _ = YAML(nestedAliases(12), generous)
	}
}
