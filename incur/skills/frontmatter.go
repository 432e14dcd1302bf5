package skills

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/internal/text/names"
)

// The specification's limits.
const (
	maxName        = 64
	maxDescription = 1024
)

func (s *skill) name() string { return cmp.Or(s.opts.Name, slug(s.app.Name())) }

// slug turns text into a valid skill name, or "".
func slug(text string) string {
	name := strings.Join(names.SplitASCII(strings.ToLower(text), ""), "-")
	return strings.TrimSuffix(name[:min(len(name), maxName)], "-")
}

func (s *skill) checkOptions() error {
	var faults []error
	if name := s.name(); name == "" || name != slug(name) {
		faults = append(faults, fmt.Errorf("%q cannot name a skill: set skills.Options.Name to at most %d lowercase letters, digits and single inner hyphens",
			cmp.Or(name, s.app.Name()), maxName))
	}
	if n := utf8.RuneCountInString(s.opts.Description); n > maxDescription {
		faults = append(faults, fmt.Errorf("skills.Options.Description has %d characters: shorten it to %d", n, maxDescription))
	}
	if !fits(s.opts.Instructions) {
		faults = append(faults, fmt.Errorf("skills.Options.Instructions has about %d tokens in %d lines: shorten it to %d tokens and %d lines",
			tokens.Estimate([]byte(s.opts.Instructions)), strings.Count(s.opts.Instructions, "\n")+1, partTokens, partLines))
	}
	return errors.Join(faults...)
}

func (s *skill) frontMatter(topics []string) string {
	return "---\nname: " + yamlString(s.name()) + "\ndescription: " + yamlString(s.description(topics)) + "\n---\n"
}

func (s *skill) description(topics []string) string {
	if text := oneLine(s.opts.Description); text != "" {
		return text
	}
	const maxTopics, maxTopicsSize = 8, 100
	when := "Use when a task needs the " + s.app.Name() + " CLI"
	shown := min(len(topics), maxTopics)
	for len(strings.Join(topics[:shown], ", ")) > maxTopicsSize {
		shown--
	}
	if shown > 0 {
		when += " (" + strings.Join(topics[:shown], ", ")
		if shown < len(topics) {
			when += ", …"
		}
		when += ")"
	}
	what := []rune(oneLine(s.app.Summary()))
	what = what[:max(0, min(len(what), maxDescription-len(when)-len(". .")))]
	if len(what) > 0 && !strings.ContainsRune(".!?。", what[len(what)-1]) {
		what = append(what, '.')
	}
	return strings.TrimSpace(string(what) + " " + when + ".")
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

// yamlString writes text on one line and without "---", at which the
// specification's own parser ends the front matter.
func yamlString(text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	plain := unicode.IsLetter(first) && !strings.Contains(text+" ", ": ") && !strings.Contains(text, " #") && !strings.Contains(text, "---") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) &&
		!slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text))
	if plain {
		return text
	}
	return strings.ReplaceAll(strconv.Quote(text), "---", `--\x2d`)
}
