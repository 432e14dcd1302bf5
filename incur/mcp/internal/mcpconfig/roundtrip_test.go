package mcpconfig

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/files/textfile"
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) json() string {
	strict := g.IntN(2) == 0
	gap := func() (s string) {
		for range g.IntN(3) {
			if strict || g.IntN(3) > 0 {
				s += g.pick(" ", "\t", "\n", "\n  ", "\n\t\t", " \n")
			} else {
				s += g.pick("// a, }\n", "// b  \n  ", "/* c */", "/* {\n, */")
			}
		}
		return s
	}
	object := func(members ...string) string {
		for i := range members {
			members[i] = gap() + members[i] + gap()
		}
		body := strings.Join(members, ",")
		if len(members) > 0 && !strict {
			body += g.pick("", ",")
		}
		return "{" + body + gap() + "}"
	}
	servers := make([]string, g.IntN(4))
	for i := range servers {
		servers[i] = fmt.Sprintf(`"s%d"%s:%s%s`, i, gap(), gap(), object(`"command": "é // }"`))
	}
	top := []string{`"mcpServers":` + gap() + object(servers...), `"n": 1e400`, `"x": {"mcpServers": []}`}[:1+g.IntN(3)]
	g.Shuffle(len(top), func(i, j int) { top[i], top[j] = top[j], top[i] })
	text := gap() + object(top...) + gap()
	if !strict {
		text += g.pick("", "// end")
	}
	return text
}

func (g generator) toml() string {
	text := g.pick("", "model = 'é'\n", "# top\n\n")
	for i := range 1 + g.IntN(3) {
		text += g.pick("", "\n", "  ", "# note\n") + fmt.Sprintf(g.pick("[mcp_servers.s%d]", "[ mcp_servers.'s %d' ] # c", "[[other%d]]"), i)
		text += g.pick("", "\ncommand = \"x\" # c", "\nargs = [\n  'a', # c\n]", "\ns = '''\n[mcp_servers.ship]\n\n'''") + "\n"
	}
	return strings.TrimSuffix(text, g.pick("", "\n")) + g.pick("", "", "\n\n", "  ", " # end")
}

func TestAddThenRemoveRestoresEveryByte(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for _, tt := range []struct {
		id       string
		generate func() string
	}{{"gemini", g.json}, {"codex", g.toml}} {
		f := fileWith(t, tt.id, "")
		// Written plainly, since syncing thousands of files is slow.
		write := func(p Plan, err error) []byte {
			t.Helper()
			if err != nil {
				t.Fatalf("%v in %q", err, contentOf(t, f))
			}
			must(t, os.WriteFile(f.Path, p.after, 0o600))
			return p.after
		}
		for range 1500 {
			eol := g.pick("\n", "\r\n")
			text := []byte(strings.ReplaceAll(tt.generate(), "\n", eol))
			enc := textfile.Encoding(g.IntN(int(textfile.UTF16BEBOM) + 1))
			must(t, os.WriteFile(f.Path, enc.Encode(text), 0o600))

			added, addedEnc, err := textfile.Decode(write(f.PlanAdd("ship", ship)))
			if err != nil || addedEnc != enc || json.Valid(text) != json.Valid(added) {
				t.Fatalf("adding to %q changed its encoding or strictness: %q, %v", text, added, err)
			}
			if got := write(f.PlanRemove("ship")); string(got) != string(enc.Encode(text)) {
				got, _, _ = textfile.Decode(got)
				t.Fatalf("before  %q\nadded   %q\nremoved %q", text, added, got)
			}
			// Removal is checked against the parsed data, so this covers every position.
			for _, name := range []string{"s1", "s0", "s2"} {
				removed, _, _ := textfile.Decode(write(f.PlanRemove(name)))
				if json.Valid(text) && !json.Valid(removed) {
					t.Fatalf("removing %s from %q left %q", name, text, removed)
				}
			}
		}
	}
}
