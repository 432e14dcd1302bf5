package mcp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/names"
)

type searchArgs struct {
	Query  string `help:"Keywords; none lists all."`
	Limit  int    `default:"10" jsonschema:"minimum=1,maximum=100"`
	Offset int    `jsonschema:"minimum=0" help:"The last nextOffset."`
}

type searchResult struct {
	Tools      []searchHit `json:"tools" help:"The best match comes first."`
	Total      int         `json:"total" help:"How many tools match."`
	NextOffset int         `json:"nextOffset,omitempty"`
}

type searchHit struct {
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	Effect  incur.Effect `json:"effect"`

	score int
}

// maxKeywords bounds the work that one query can ask for.
const maxKeywords = 32

func (v *service) search(c *incur.Context[searchArgs]) (searchResult, error) {
	keywords := words(c.Args.Query)
	keywords = keywords[:min(len(keywords), maxKeywords)]
	var hits []searchHit
	v.loadTools(c.Context())
	for _, t := range v.tools(c.Context()) {
		if score := relevance(t, keywords); score > 0 {
			hits = append(hits, searchHit{t.name, summary(t.command), t.command.Effect, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b searchHit) int { return b.score - a.score })
	from := min(c.Args.Offset, len(hits))
	to := min(from+c.Args.Limit, len(hits))
	result := searchResult{Tools: hits[from:to], Total: len(hits)}
	if to < len(hits) {
		result.NextOffset = to
	}
	return result, nil
}

// relevance is 0 unless some keyword matches. A tool's exact name comes first,
// and a word of its name counts for more than one of its summary or description.
func relevance(t tool, keywords []string) int {
	const exact, inName, inSummary, inDescription = 1000, 8, 3, 1
	if len(keywords) == 0 || slices.Equal(keywords, words(t.name)) {
		return exact
	}
	score := 0
	for weight, text := range map[int]string{inName: t.name + " " + t.command.Name, inSummary: t.command.Summary, inDescription: t.command.Description} {
		known := words(text)
		for _, keyword := range keywords {
			if slices.ContainsFunc(known, func(word string) bool { return related(word, keyword) }) {
				score += weight
			}
		}
	}
	return score
}

// related takes "release" for "releases" and "migrate" for "migration", but not "a" for "add".
func related(word, keyword string) bool {
	const shortestPrefix, shortestStem = 3, 5
	shared := 0
	for shared < min(len(word), len(keyword)) && word[shared] == keyword[shared] {
		shared++
	}
	unshared := min(len(word), len(keyword)) - shared
	return word == keyword || unshared == 0 && shared >= shortestPrefix || unshared == 1 && shared >= shortestStem ||
		keyword[0] > unicode.MaxASCII && strings.Contains(word, keyword) // some scripts have no spaces
}

func words(text string) []string { return names.Split(strings.ToLower(text)) }
