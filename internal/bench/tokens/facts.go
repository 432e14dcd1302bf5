package main

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/tokens/cloud"
)

// missingFacts returns what help fails to say about c, and how many facts
// there are. What is said of a flag counts only on that flag's own line, except
// that a flag is also shown to be required by standing bare in the usage line.
func missingFacts(c *cloud.Command, help string) (missing []string, total int) {
	need := func(fact string, present bool) {
		if total++; !present {
			missing = append(missing, c.Group+" "+c.Name+": "+fact)
		}
	}
	need("summary", strings.Contains(help, c.Summary))
	usage := lineOf(help, "Usage")
	if c.NameHelp != "" {
		need("argument", strings.Contains(usage, "<name>"))
		need("argument's description", strings.Contains(help, strings.TrimSuffix(c.NameHelp, ".")))
	}
	for _, f := range c.Flags {
		flag := "--" + f.Name
		line := lineOf(help, flag)
		need(flag, line != "")
		before, after, described := strings.Cut(line, strings.TrimSuffix(f.Help, "."))
		need(flag+" description", described)
		notes := before + " " + after
		for _, value := range f.Enum {
			need(flag+" value "+value, slices.Contains(wordsOf(notes), value))
		}
		if f.Default != "" {
			need(flag+" default", slices.ContainsFunc([]string{"default ", "default: ", "="}, func(lead string) bool {
				_, rest, _ := strings.Cut(notes, lead)
				return slices.Index(wordsOf(rest), f.Default) == 0
			}))
		}
		if f.Required {
			need(flag+" required", slices.Contains(wordsOf(notes), "required") || slices.Contains(strings.Fields(usage), flag))
		}
	}
	return missing, total
}

// lineOf returns the first line that begins with word.
func lineOf(text, word string) string {
	for line := range strings.Lines(text) {
		if slices.Index(wordsOf(line), word) == 0 || strings.HasPrefix(line, word+"=") {
			return line
		}
	}
	return ""
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n<>()[]|,;", r) })
	for i := range words {
		words[i] = strings.TrimSuffix(words[i], ":")
	}
	return words
}
