package mcpconfig

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestEdits reads pairs of files from testdata: "CLIENT ACTION title" before
// the edit of the entry "ship", and "want" after it.
func TestEdits(t *testing.T) {
	for _, path := range []string{"testdata/json.txtar", "testdata/toml.txtar"} {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		for i := 0; i < len(archive.Files); i += 2 {
			before, after := archive.Files[i], archive.Files[i+1]
			words := strings.Fields(before.Name)
			t.Run(before.Name, func(t *testing.T) {
				for _, eol := range []string{"\n", "\r\n"} {
					if len(before.Data) == 0 && eol != "\n" {
						continue
					}
					convert := strings.NewReplacer("\r\n", eol, "\n", eol).Replace
					f := fileWith(t, words[0], convert(string(before.Data)))
					run(t, f, "ship", ship, Action(words[1]))
					if got, want := contentOf(t, f), convert(string(after.Data)); got != want {
						t.Errorf("with %q got\n%s\nwant\n%s", eol, got, want)
					}
				}
			})
		}
	}
}
