package manual

import (
	"fmt"
	"slices"
	"strings"
)

// Book describes all the commands of an app or group.
type Book struct {
	Version  string `json:"version"`
	Commands []Page `json:"commands"`

	Title       string `json:"-"`
	Summary     string `json:"-"`
	Description string `json:"-"`
	Full        bool   `json:"-"`
	// SearchUsage says how to find a command, if there are many.
	SearchUsage string `json:"-"`
}

// Best writes the first few commands of a book whose commands have been ranked by a search.
func (b Book) Best(few int) string {
	switch matches := len(b.Commands); {
	case matches == 0:
		return "No command matches. Try other words, or list them all with `--llms`.\n"
	case matches > few:
		b.Commands, b.Summary = b.Commands[:few], fmt.Sprintf("The best %d of %d matches; `--limit` shows more.", few, matches)
	}
	return b.Markdown()
}

// Markdown writes an index with a line for each command, or the full reference.
func (b Book) Markdown() string {
	var doc document
	doc.block("# " + b.Title)
	if !b.Full {
		doc.block(b.Summary)
		if b.SearchUsage != "" {
			doc.block(code(b.SearchUsage) + " lists only the few commands that match best.")
		}
		var lines []string
		for _, p := range b.Commands {
			lines = append(lines, p.indexLine())
		}
		doc.block(lines...)
		doc.block("`--help` lists a command's flags.")
		return doc.String()
	}
	doc.block(b.Summary)
	doc.block(b.Description)
	shared := b.sharedFlags()
	if len(shared) > 0 {
		doc.block("Flags of every command here:")
		doc.block(items(shared)...)
	}
	for _, p := range b.Commands {
		doc.block("## " + code(p.Usage))
		doc.block(strings.TrimSpace(p.Summary + " " + parenthesised(append(p.traits(), aliases(p)...))))
		if p.Description != b.Description {
			doc.block(p.Description)
		}
		own := slices.DeleteFunc(slices.Clone(p.GlobalFlags), func(flag Param) bool { return contains(shared, flag) })
		lines := items(slices.Concat(p.Arguments, p.Flags, own))
		for _, secret := range p.Secrets {
			label, text := secret.brief()
			lines = append(lines, item("$"+label, strings.TrimSpace("Secret. "+text)))
		}
		doc.block(lines...)
		doc.output(p)
		doc.examples(p.Examples)
	}
	return doc.String()
}

// indexLine names the command and its arguments, in few tokens.
func (p Page) indexLine() string {
	usage := strings.Replace(p.Usage, " [flags]", "", 1)
	if !p.Hosted { // A hosted command's arguments may follow its flags.
		usage, _, _ = strings.Cut(usage, " --")
	}
	notes := strings.Replace(parenthesised(p.traits()), "destructive: needs --yes", "needs --yes", 1)
	return item(usage, strings.TrimSpace(p.Summary+" "+notes))
}

// sharedFlags returns the global flags that all the commands have, to list them once.
func (b Book) sharedFlags() []Param {
	if len(b.Commands) < 2 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.Commands[0].GlobalFlags), func(flag Param) bool {
		return slices.ContainsFunc(b.Commands, func(p Page) bool { return !contains(p.GlobalFlags, flag) })
	})
}

func contains(params []Param, wanted Param) bool {
	return slices.ContainsFunc(params, func(p Param) bool { return p.field == wanted.field })
}

func aliases(p Page) []string {
	if len(p.Aliases) == 0 {
		return nil
	}
	return []string{"also " + strings.Join(p.Aliases, ", ")}
}

type document struct{ strings.Builder }

// block adds a paragraph or list, unless it is empty.
func (d *document) block(lines ...string) {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if text == "" {
		return
	}
	if d.Len() > 0 {
		d.WriteByte('\n')
	}
	d.WriteString(safe(text) + "\n")
}

func (d *document) output(p Page) {
	if p.Output == "" {
		return
	}
	lines := []string{"Returns " + code(p.Output)}
	if p.Streams {
		lines[0] = "Sends items of " + code(p.Output)
	}
	for _, field := range p.OutputFields {
		lines = append(lines, "- "+field)
	}
	d.block(lines...)
}

func (d *document) examples(examples []Example) {
	if len(examples) == 0 {
		return
	}
	lines := []string{"```sh"}
	for _, e := range examples {
		lines = append(lines, e.line())
	}
	d.block(append(lines, "```")...)
}

func items(params []Param) []string {
	lines := make([]string, len(params))
	for i, p := range params {
		lines[i] = item(p.brief())
	}
	return lines
}

func item(label, text string) string { return strings.TrimSuffix("- "+code(label)+": "+text, ": ") }

func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

func parenthesised(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return "(" + strings.Join(notes, "; ") + ")"
}
