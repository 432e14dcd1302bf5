package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/text/names"
)

// summary returns what the document says of an operation, or else its method and path.
func (d *document) summary(p place) string {
	own := summarize(d.files.text(p.own["summary"]))
	summary := own
	if own == "" || isNameOfHandler(own, d.files.text(p.own["operationId"]), p.method) {
		summary = cmp.Or(summarize(d.files.text(p.own["description"])), own, summarize(d.files.text(p.item["summary"])), oneLine(p.method+" "+p.path))
	}
	if p.own["deprecated"].Value == "true" {
		summary += " (deprecated)"
	}
	return summary
}

// isNameOfHandler reports a summary that FastAPI has made of a function's name, with which it also begins the id.
func isNameOfHandler(summary, id, method string) bool {
	return strings.HasSuffix(id, "_"+strings.ToLower(method)) && strings.HasPrefix(id, strings.ToLower(strings.ReplaceAll(summary, " ", "_"))+"_")
}

// explainRoutes puts some words before each summary that is only a method and path. The Group of each entry holds its tag.
func explainRoutes(entries []Entry, answersWithList func(number int) bool) {
	isBare := func(e Entry) bool { return e.Method != "" && strings.HasPrefix(e.Summary, e.Route()) }
	if !slices.ContainsFunc(entries, isBare) {
		return
	}
	for _, d := range draftsOf(entries, answersWithList) {
		for _, e := range []*Entry{d.Entry, d.stream} {
			if e != nil && isBare(*e) {
				e.Summary = d.sentence() + " (" + e.Route() + ")" + strings.TrimPrefix(e.Summary, e.Route())
			}
		}
	}
}

// sentence says what an operation does, as in "List pet photos".
func (d *draft) sentence() string {
	var nouns []string
	isOfMany := d.verb == "list" || !d.end.hasID && d.verb != "create"
	for i, s := range d.steps {
		if isLast := i == len(d.steps)-1; s.hasID || isLast && !isOfMany {
			s.words = s.singular()
		}
		nouns = append(nouns, s.words...)
	}
	verb, tail := []string{d.verb}, unsaid(d.tail, append([]string{"many"}, nouns...))
	var words []string
	switch {
	case len(nouns) == 0 && usualVerb(d.verb) != "":
		words = slices.Concat(verb, d.tag, tail)
	case len(nouns) > 0 && d.action != "" && len(tail) > 0:
		words = slices.Concat(verb, tail, []string{"for"}, nouns)
	case d.verb == "list" && !d.last().isPlural:
		words = slices.Concat(verb, nouns, []string{"entries"}, tail)
	default:
		words = slices.Concat(verb, nouns, tail)
	}
	letters := []rune(strings.Join(words, " "))
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

// groupSummaries returns what the document's tags say of the groups.
func (d *document) groupSummaries() map[string]string {
	spell := names.Slug
	if d.named.Naming == ByResource { // The tag "Book Pages" describes the group "book page".
		spell = func(name string) (key string) {
			for _, word := range names.Words(name) {
				key += oneOf(word)
			}
			return key
		}
	}
	ofTag := map[string]string{}
	for tag := range d.top["tags"].Items() {
		if summary := summarize(d.files.text(node{Value: tag.Get("description")})); summary != "" {
			ofTag[spell(tag.Get("name").Text())] = summary
		}
	}
	summaries := map[string]string{}
	for group, entries := range d.byGroup {
		summaries[group] = ofTag[spell(group)]
		if parent, last := SplitLast(group); parent != "" && len(entries) > 0 && spell(d.tagOf(entries[0].Number)) == spell(last) {
			summaries[group] = cmp.Or(summaries[group], ofTag[spell(last)])
		}
	}
	return summaries
}

// FirstNames sums up a group that its document does not describe. If not all names fit, the usual verbs come first.
func FirstNames(entries []Entry) string {
	if len(entries) == 1 && entries[0].Summary != "" { // A lone "get" would say nothing, and its summary alone would pass for a command's.
		return entries[0].Name + ": " + entries[0].Summary
	}
	const shown = 3
	var all, usual, others []string
	for _, e := range entries {
		if all = append(all, e.Name); usualVerb(e.Name) == e.Name {
			usual = append(usual, e.Name)
		} else {
			others = append(others, e.Name)
		}
	}
	if len(all) <= shown+1 { // "and 1 more" is no shorter than the name
		return strings.Join(all, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(slices.Concat(usual, others)[:shown], ", "), len(all)-shown)
}

func (d *document) tagOf(number int) string {
	p := d.places[number]
	return groupName(jsonschema.Strings(p.own["tags"].Value), p.path)
}
