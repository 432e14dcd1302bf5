package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

const generatedMark = `.\" Generated from the tool's definitions. Do not edit.` + "\n"

// book lays a manifest out as man pages.
type book struct {
	surface.Manifest
	date time.Time
}

// topic is what one page is about: a group, a command, or a group with a command of its own.
type topic struct {
	surface.Entry
	title   string
	group   *surface.Group
	command *surface.Command
	parent  *topic
	members []*topic
}

// topics returns the app's topic first.
func (b book) topics() []*topic {
	var all []*topic
	byName, titles := map[string]*topic{}, map[string]bool{}
	groups := map[string]*surface.Group{}
	for i, g := range b.Groups {
		groups[g.Name] = &b.Groups[i]
	}
	var add func(e surface.Entry) *topic
	add = func(e surface.Entry) *topic {
		if byName[e.Name] != nil {
			return byName[e.Name]
		}
		t := &topic{Entry: e, group: groups[e.Name]}
		if t.group != nil {
			t.Entry = t.group.Entry
		}
		if e.Name != "" {
			t.parent = add(groups[surface.Parent(e.Name)].Entry)
			t.parent.members = append(t.parent.members, t)
		}
		t.title = freeTitle(b.Name+" "+e.Name, titles)
		byName[e.Name], all = t, append(all, t)
		return t
	}
	add(groups[""].Entry)
	for i, c := range b.Commands {
		add(c.Entry).command = &b.Commands[i]
	}
	return all
}

// freeTitle names a file on any system. "db-migrate" and "db migrate" would be alike, so the second gets a number.
func freeTitle(words string, taken map[string]bool) string {
	base := strings.Join(strings.FieldsFunc(words, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}), "-")
	title := base
	for n := 2; taken[strings.ToLower(title)]; n++ {
		title = base + "-" + strconv.Itoa(n)
	}
	taken[strings.ToLower(title)] = true
	return title
}

type page struct{ title, text string }

func (b book) pages() []page {
	var pages []page
	for _, t := range b.topics() {
		r := b.begin(t)
		b.body(r, t, r.section)
		if len(t.members) > 0 {
			r.section("Commands")
		}
		for _, member := range t.members {
			r.item(member.title+"(1)", member.Summary)
		}
		b.end(r, t)
		pages = append(pages, page{t.title, r.String()})
	}
	return pages
}

func (b book) wholeManual() string {
	topics := b.topics()
	r := b.begin(topics[0])
	b.body(r, topics[0], r.section)
	if len(topics) > 1 {
		r.section("Commands")
	}
	for _, t := range topics[1:] {
		r.subsection(b.Name + " " + t.Name)
		r.synopsis(b.usages(t))
		r.prose(t.Summary)
		b.body(r, t, r.label)
	}
	b.end(r, topics[0])
	return r.String()
}

func (b book) begin(t *topic) *roff {
	r := new(roff)
	r.WriteString(generatedMark)
	r.macro("TH", strings.ToUpper(t.title), "1", b.date.UTC().Format(time.DateOnly), b.Name+" "+b.Version, b.Name+" manual")
	r.section("Name")
	r.text(t.title + " - " + cmp.Or(t.Summary, "a command-line tool"))
	r.section("Synopsis")
	r.synopsis(b.usages(t))
	return r
}

func (b book) usages(t *topic) []string {
	var lines []string
	if t.command != nil {
		lines = append(lines, t.command.Usage)
	}
	if len(t.members) > 0 {
		lines = append(lines, strings.TrimSpace(b.Name+" "+t.Name)+" <command> [flags]")
	}
	return lines
}

// body writes all about t but its members. heading begins each part.
func (b book) body(r *roff, t *topic, heading func(title string)) {
	about, examples, inputs := []string{t.Description}, t.Examples, surface.Input{}
	if c := t.command; c != nil {
		if inputs = c.Input; t.group != nil {
			about, examples = append(about, c.Summary, c.Description), slices.Concat(examples, c.Examples)
			about = slices.Compact(slices.DeleteFunc(about, func(text string) bool { return text == t.Summary }))
		}
		about = append(about, behaviour(*c))
	}
	if len(t.Aliases) > 0 {
		about = append(about, "Also called "+strings.Join(t.Aliases, ", ")+".")
	}
	if t.Deprecated != "" {
		about = append(about, "Deprecated: "+t.Deprecated)
	}
	if text := strings.TrimSpace(strings.Join(about, "\n\n")); text != "" {
		heading("Description")
		r.prose(text)
	}
	params(r, heading, "Arguments", inputs.Arguments)
	params(r, heading, "Options", inputs.Flags)
	if t.group != nil {
		params(r, heading, "Global options", t.group.Flags)
		inputs.Secrets = slices.Concat(inputs.Secrets, t.group.Secrets)
	}
	params(r, heading, "Environment", inputs.Secrets)
	if c := t.command; c != nil && jsonx.Value(c.Output).Len() > 0 {
		if shape := jsonschema.ShortSummary(jsonx.Value(c.Output)); shape != "{}" {
			heading("Output")
			r.prose(shape)
		}
	}
	if len(examples) > 0 {
		heading("Examples")
	}
	for _, example := range examples {
		r.prose(example.Description)
		r.verbatim(example.Command)
	}
}

func behaviour(c surface.Command) string {
	if c.Hosted {
		return ""
	}
	text := map[string]string{
		incur.ReadOnly.String():    "It changes nothing.",
		incur.Destructive.String(): "It is destructive: it asks first, or needs --yes.",
	}[c.Effect]
	if c.DryRun {
		text += " With --dry-run it only reports what it would do."
	}
	if c.Streams {
		text += " It prints each result as it comes."
	}
	return strings.TrimSpace(text)
}

func params(r *roff, heading func(string), title string, all []surface.Param) {
	if len(all) > 0 {
		heading(title)
	}
	for _, p := range all {
		text := p.Help
		if len(p.Notes) > 0 {
			text += " (" + strings.Join(p.Notes, ", ") + ")"
		}
		r.item(p.Usage, text)
	}
}

func (b book) end(r *roff, t *topic) {
	if t.parent != nil {
		var above []string
		for group := t.parent; group != nil; group = group.parent {
			above = append(above, group.title+"(1)")
		}
		r.section("See also")
		r.text("For global and built-in options: " + strings.Join(above, ", "))
		return
	}
	params(r, r.section, "Built-in options", b.BuiltinFlags)
	if len(b.ConfigFiles) > 0 {
		r.section("Files")
		r.prose("The first of these that exists is the config file. " + incur.InConfigDir + " is the user's config directory, such as ~/.config.")
		r.verbatim(strings.Join(b.ConfigFiles, "\n"))
	}
	r.section("Exit status")
	r.item("0", "Success.")
	r.item("1", "The command failed, unless it has an exit code of its own.")
	r.item("2", "The call was wrong, and nothing ran.")
	if b.Docs != "" {
		r.section("See also")
		r.verbatim(b.Docs)
	}
}
