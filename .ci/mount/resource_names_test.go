package mount

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/openapi"
)

var (
	frameworkWord = regexp.MustCompile(`\b(controller|handler|endpoint|viewset|using|impl|namespaced|partial|retrieve|find-all|find-one)\b`)
	readingName   = regexp.MustCompile(`(^| )(get|list)(-\S*)?$`)
	markdown      = regexp.MustCompile("`|\\*\\*|\\]\\(|^#")
)

// flawOf judges a name by its letters. A word that the path has too, as in /webhook_endpoints, is no framework's.
func flawOf(name, path string) string {
	isNoise := func(word string) bool { return !strings.Contains(strings.ToLower(path), word) }
	var words []string
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' }) {
		words = append(words, strings.TrimRight(strings.TrimSuffix(word, "ies"), "sey"))
	}
	slices.Sort(words)
	switch {
	case strings.TrimRight(name, "0123456789") != name:
		return "trailing number"
	case len(words) > len(slices.Compact(words)):
		return "repeated word"
	case slices.ContainsFunc(frameworkWord.FindAllString(name, -1), isNoise):
		return "framework word"
	}
	return ""
}

// measureNames returns the share of a document's names that have no flaw, in percent. It also checks the summaries.
func measureNames(t *testing.T, path string, naming openapi.Naming) float64 {
	rows := rowsOf(must(openapi.Compile(t.Context(), openapi.Options{File: path, Naming: naming})))
	flaws, flawed := map[string]int{}, 0
	for _, r := range rows {
		if flaw := flawOf(r.words, r.path); flaw != "" {
			flaws[flaw]++
			flawed++
		}
		if naming == openapi.ByResource && readingName.MatchString(r.words) && r.method != http.MethodGet {
			t.Errorf("%s is a %s", r.words, r.method)
		}
		if r.summary == "" || markdown.MatchString(r.summary) {
			t.Errorf("by %s, %s has the summary %q", naming, r.words, r.summary)
		}
	}
	share := 100 * float64(len(rows)-flawed) / float64(len(rows))
	t.Logf("%s by %s: %.1f%% of %d names have no flaw; the rest: %v", filepath.Base(path), naming, share, len(rows), flaws)
	return share
}

func checkNames(t *testing.T, path string) {
	measureNames(t, path, openapi.ByTag)
	if share := measureNames(t, path, openapi.ByResource); share < 95 {
		t.Errorf("only %.1f%% of the names have no flaw", share)
	}
}

// MORE_DOCUMENTS may list further files to measure, as PATH lists directories.
func TestNamesByResourceReadWell(t *testing.T) {
	eachPublicDocument(t, checkNames)
	for _, path := range filepath.SplitList(os.Getenv("MORE_DOCUMENTS")) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkNames(t, path) })
	}
}
