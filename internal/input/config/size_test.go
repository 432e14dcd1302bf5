package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// aliasBomb multiplies seed by nine at each level.
func aliasBomb(seed string, levels int) string {
	text := "a0: &a0 " + seed + "\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	return text
}

func TestAFileThatWouldExhaustMemoryIsRefused(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"keys.yaml":     {aliasBomb("{"+strings.Repeat("k", 1000)+": 1}", 5), "with its aliases written out"},
		"escapes.yaml":  {aliasBomb(`"`+strings.Repeat(`\0`, 1000)+`"`, 4), "with its aliases written out"},
		"list.yaml":     {strings.Repeat("- 1\n", jsonx.MaxBytes/4), "160 MiB of memory"},
		"comments.yaml": {strings.Repeat("- 1 #a\n#b\n", 500_000), "160 MiB of memory"},
		"tags.yaml":     {"%TAG !e! tag:" + strings.Repeat("a", 2000) + "\n---\na: !e!b 1\n", "%TAG line"},
		"values.json":   {"[" + strings.Repeat("1,", maxValues+1) + "]", "2,000,000 keys and values"},
		"objects.json":  {"[" + strings.Repeat("{},", maxContainers) + "]", "200,000 lists and objects"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Parse(name, []byte(tc.text), nil); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %.200v, want %q", err, tc.want)
			}
		})
	}
}

func TestPunctuationInStringsCountsTowardsNoLimit(t *testing.T) {
	text := `{"a":"` + strings.Repeat("[{,", maxContainers) + `"}`
	for _, name := range []string{"a.json", "a.yaml"} {
		if got, err := Parse(name, []byte(text), nil); err != nil || string(got.JSON) != text {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(aliasBomb("{k: 1}", 3))
	f.Add("a: &a {x: 1, y: [&b 2, *b]}\nc: {<<: [*a, *a], z: *a}\n")
	f.Add("&a [*a]")
	f.Add("&a {<<: *a, ? &k k : *k}")
	f.Add("%TAG !e! tag:x\n--- !e!a &a 0x1_0\n--- *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse("config.yaml", []byte(text), nil)
		if err != nil {
			return
		}
		if again, err := jsonx.Parse([]byte(v.JSON)); err != nil || again != v.JSON {
			t.Errorf("read as %.200s, which is not compact JSON: %v", v, err)
		}
	})
}
