package mount

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
)

var (
	frameworkWord = regexp.MustCompile(`\b(controller|handler|endpoint|viewset|using|impl|namespaced|partial|retrieve|find-all|find-one)\b`)
	readingName   = regexp.MustCompile(` (get|list)(-\S*)?$`)
	markdown      = regexp.MustCompile("`|\\*\\*|\\]\\(|^#")
)

// flawOf judges a name by its letters alone, so a resource that is called endpoint counts against it too.
func flawOf(name string) string {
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
	case frameworkWord.MatchString(name):
		return "framework word"
	}
	return ""
}

// groupSummary returns the paragraph after the title of a group's index, unless that is already its list.
func groupSummary(listing *incur.Listing, words []string) string {
	paragraph := strings.Split(must(listing.Index(words...)), "\n\n")[1]
	if strings.HasPrefix(paragraph, "- ") {
		return ""
	}
	return paragraph
}

// measureNames returns the share of a document's names that have no flaw, in percent. It also checks the summaries.
func measureNames(t *testing.T, path string, naming openapi.Naming) float64 {
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: must(openapi.Compile(t.Context(), openapi.Options{File: path, Naming: naming}))}))
	listing := app.List(t.Context(), incur.Process{})
	commands, flaws, flawed := listing.Commands(), map[string]int{}, 0
	summaries := map[string]string{}
	for _, c := range commands {
		if flaw := flawOf(strings.TrimPrefix(c.Name, "api ")); flaw != "" {
			flaws[flaw]++
			flawed++
		}
		if naming == openapi.ByResource && readingName.MatchString(c.Name) && c.Effect != incur.ReadOnly {
			t.Errorf("%s writes", c.Name)
		}
		summaries[c.Name] = c.Summary
		for words := strings.Fields(c.Name); len(words) > 2; {
			words = words[:len(words)-1]
			if group := strings.Join(words, " "); summaries[group] == "" {
				summaries[group] = groupSummary(listing, words)
			}
		}
	}
	for name, summary := range summaries {
		if summary == "" || markdown.MatchString(summary) {
			t.Errorf("by %s, %s has the summary %q", naming, name, summary)
		}
	}
	share := 100 * float64(len(commands)-flawed) / float64(len(commands))
	t.Logf("by %s: %.1f%% of %d names have no flaw; the rest: %v", naming, share, len(commands), flaws)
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
