//go:build unix

package mount

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/output"
)

const (
	searchHits     = 5
	maxSearchBytes = 2000
)

// leastFound is, for each set of questions, the percentage whose command must be among the first hits.
var leastFound = map[string]int{"first": 90, "later": 75}

type searchQuestion struct {
	set, document, words string
	answers              []string
}

func searchQuestions() (questions []searchQuestion) {
	for line := range strings.Lines(string(must(os.ReadFile("search_questions.txt")))) {
		if parts := strings.Split(line, " | "); len(parts) == 4 && line[0] != '#' {
			questions = append(questions, searchQuestion{parts[0], parts[1], parts[2], strings.Fields(parts[3])})
		}
	}
	return questions
}

var listedCommand = regexp.MustCompile("(?m)^- `tool ([^`<\\[]*[^`<\\[ ])")

func TestSearchFindsTheCommandForAQuestion(t *testing.T) {
	var mu sync.Mutex
	found, asked := map[string]int{}, map[string]int{}
	for _, q := range searchQuestions() {
		asked[q.set]++
	}
	t.Run("in", func(t *testing.T) {
		eachPublicDocument(t, func(t *testing.T, path string) {
			app := incur.New("tool", incur.Options{})
			app.Add(openapi.Mount("api", openapi.Options{File: path}))
			for _, q := range searchQuestions() {
				if strings.HasPrefix(strings.ToLower(filepath.Base(path)), q.document) && isFound(t, app, q) {
					mu.Lock()
					found[q.set]++
					mu.Unlock()
				}
			}
		})
	})
	for set, least := range leastFound {
		if t.Logf("%s: %d of %d", set, found[set], asked[set]); found[set]*100 < least*asked[set] {
			t.Errorf("%s: fewer than %d%% were found", set, least)
		}
	}
}

func isFound(t *testing.T, app *incur.App, q searchQuestion) bool {
	sh := incurtest.New(t, app)
	text := sh.Agent("--search", q.words).Stdout
	if size := max(len(text), len(sh.Agent("--search", q.words, "--json").Stdout)); size >= maxSearchBytes {
		t.Errorf("%q: the answer has %d bytes", q.words, size)
	}
	var hits []string
	for _, match := range listedCommand.FindAllStringSubmatch(text, searchHits) {
		hits = append(hits, match[1])
	}
	isAmongHits := false
	for _, id := range q.answers {
		command := data[struct{ Name string }](t, decode[output.Envelope](t, []byte(sh.Agent("api", id, "--help", "--json").Stdout)))
		isAmongHits = isAmongHits || slices.Contains(hits, command.Name)
	}
	if !isAmongHits {
		t.Logf("missed %q:\n%s", q.words, text)
	}
	return isAmongHits
}

func TestAGuessedNameLeadsSomewhereInForge(t *testing.T) {
	forge := newTool(t, "forge", sharedGitea()...)
	for line, want := range map[string]string{
		"repo protect-branch": "repo create-branch-protection",
		"issue close a b 1":   "issue edit",
		"pr merge":            "repo merge-pull-request",
		"pr list":             "repo list-pull-requests",
		"close issue":         "issue edit",
		"branch list":         "repo list-branches",
	} {
		e := forge.run(line)
		if refused(t, e, incur.CodeCommandNotFound); !strings.Contains(e.Error.Hint, "'"+want+"'") {
			t.Errorf("%s: want %s in %s", line, want, e.Error.Hint)
		}
	}
}
