package manual

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/prose"
)

const (
	// A label wider than maxLabel has its text on the next line.
	maxLabel = 30
	// A description of more than maxLead bytes follows the usage.
	maxLead = 400
	// maxSentence bounds, in bytes, what is shown of the text that a service has for a flag.
	maxSentence = 200
)

// Help writes a page. A pipe gets the same layout as a terminal, without wrapping.
func Help(p Page, info term.Info) string {
	h := help{info: info}
	h.prose(p.Summary)
	isLate, isCut := p.Supplied || len(p.Description) > maxLead, false
	if p.Supplied {
		p.Arguments, p.Flags = slices.Clone(p.Arguments), slices.Clone(p.Flags)
		isCut = keepFirstSentences(p.Arguments, p.Flags)
	}
	if !isLate {
		h.prose(p.Description)
	}
	if p.Usage != "" {
		h.gap()
		h.hanging(h.info.Paint(term.Strong, "Usage:")+" ", p.Usage, term.Plain)
	}
	if p.GroupUsage != "" && p.GroupUsage != p.Usage {
		h.hanging("       ", p.GroupUsage, term.Plain)
	}
	if p.SearchUsage != "" {
		h.fact("Find a command:", []string{p.SearchUsage})
	}
	h.fact("Aliases:", p.Aliases)
	if p.Deprecated != "" {
		h.hanging(h.info.Paint(term.Warn, "Deprecated:")+" ", p.Deprecated, term.Plain)
		p.Deprecated = ""
	}
	h.fact("Effect:", p.traits())
	if p.Supplied {
		h.markdown(p.Description)
	} else if isLate {
		h.prose(p.Description)
	}
	h.commands("Commands", p.Commands, false)
	h.examples(p.Examples)
	h.params("Arguments:", p.Arguments)
	for _, group := range flagGroups(p.Flags) {
		h.params(group.title, group.params)
	}
	if isCut {
		h.hanging("  ", "(--schema has the whole text of each)", term.Muted)
	}
	h.params("Global flags:", p.GlobalFlags)
	h.params("Secret variables:", p.Secrets)
	h.commands("Built-in commands", p.Commands, true)
	h.builtins(p)
	if p.Docs != "" {
		h.gap()
		h.WriteString(h.info.Paint(term.Strong, "Docs:") + " " + safe(p.Docs) + "\n")
	}
	return h.String()
}

// keepFirstSentences shortens the text of each parameter, and reports whether any had more.
func keepFirstSentences(lists ...[]Param) (isCut bool) {
	for _, params := range lists {
		for i, p := range params {
			sentence, hasMore := prose.FirstSentence(p.Help, maxSentence)
			params[i].Help, isCut = sentence, isCut || hasMore
		}
	}
	return isCut
}

// Sentence returns what help shows of the text that a service has for a flag.
func Sentence(text string) string {
	sentence, _ := prose.FirstSentence(text, maxSentence)
	return sentence
}

// safe keeps text that a service has supplied from driving the terminal.
func safe(text string) string { return term.Safe(strings.ReplaceAll(text, "\r\n", "\n")) }

type help struct {
	strings.Builder
	info term.Info
}

type row struct{ label, text, notes string }

func (h *help) gap() {
	if h.Len() > 0 {
		h.WriteByte('\n')
	}
}

func (h *help) prose(text string) {
	if text = strings.TrimSpace(text); text != "" {
		h.gap()
		h.hanging("", text, term.Plain)
	}
}

// markdown writes text without its markup, and then the addresses of its links, unwrapped so that they can be followed.
func (h *help) markdown(text string) {
	text, addresses := prose.Plain(text)
	if text == "" {
		return
	}
	h.gap()
	for line := range strings.SplitSeq(text, "\n") {
		rest := strings.TrimPrefix(strings.TrimLeft(line, " "), "- ")
		h.hanging(strings.TrimSuffix(line, rest), rest, term.Plain)
	}
	for i, address := range addresses {
		h.WriteString(h.info.Paint(term.Muted, "["+strconv.Itoa(i+1)+"] "+term.SafeLine(address)) + "\n")
	}
}

// hanging writes lead, then text whose further lines stand under its first.
func (h *help) hanging(lead, text string, tone term.Tone) {
	indent, room := term.Width(lead), 0
	if h.info.Width > 0 {
		room = max(h.info.Width-indent, 1)
	}
	for _, line := range term.Wrap(safe(text), room) {
		h.WriteString(strings.TrimRight(lead+h.info.Paint(tone, line), " ") + "\n")
		lead = term.Spaces(indent)
	}
}

func (h *help) fact(title string, values []string) {
	if len(values) > 0 {
		h.hanging(h.info.Paint(term.Strong, title)+" ", strings.Join(values, ", "), term.Plain)
	}
}

func (h *help) section(title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	for i, r := range rows {
		rows[i].label, rows[i].text, rows[i].notes = safe(r.label), safe(r.text), safe(r.notes)
	}
	h.gap()
	h.WriteString(h.info.Paint(term.Strong, title) + "\n")
	limit, column := maxLabel, 0
	if h.info.Width > 0 {
		limit = min(maxLabel, h.info.Width*2/5)
	}
	for _, r := range rows {
		if width := term.Width(r.label); width <= limit {
			column = max(column, width)
		}
	}
	column = max(column, 2)
	for _, r := range rows {
		lead := term.Spaces(column + 4)
		if width := term.Width(r.label); width > column && h.info.Width > 0 {
			h.hanging("  ", r.label, term.Accent)
		} else { // in a pipe a row stays one line, for grep
			lead = "  " + h.info.Paint(term.Accent, r.label) + term.Spaces(max(column-width, 0)+2)
		}
		h.describe(lead, r)
	}
}

// describe writes a row's text, with its notes beside it if they fit there.
func (h *help) describe(lead string, r row) {
	switch indent := term.Width(lead); {
	case r.text == "" && r.notes == "" && strings.TrimSpace(lead) == "":
	case r.notes == "":
		h.hanging(lead, r.text, term.Plain)
	case r.text == "":
		h.hanging(lead, r.notes, term.Muted)
	case (h.info.Width == 0 || indent+term.Width(r.text+" "+r.notes) <= h.info.Width) && !strings.Contains(r.text, "\n"):
		h.WriteString(lead + r.text + " " + h.info.Paint(term.Muted, r.notes) + "\n")
	default:
		h.hanging(lead, r.text, term.Plain)
		h.hanging(term.Spaces(indent), r.notes, term.Muted)
	}
}

// commands lists each section in the order of its first entry, after those that have none.
func (h *help) commands(title string, entries []Entry, builtin bool) {
	titles, rows := []string{title}, map[string][]row{}
	for _, e := range entries {
		if e.Builtin != builtin {
			continue
		}
		section := cmp.Or(e.Section, title)
		if !slices.Contains(titles, section) {
			titles = append(titles, section)
		}
		r := row{label: strings.Join(append([]string{e.Name}, e.Aliases...), ", "), text: e.Summary}
		if e.Deprecated {
			r.notes = "(deprecated)"
		}
		rows[section] = append(rows[section], r)
	}
	for _, section := range titles {
		h.section(safe(section)+":", rows[section])
	}
}

func (h *help) params(title string, params []Param) {
	rows := make([]row, len(params))
	for i, p := range params {
		label, notes := p.Explained()
		rows[i] = row{label: label, text: p.Help, notes: parenthesised(notes)}
		if h.info.Width == 0 {
			rows[i].text = strings.Join(strings.Fields(p.Help), " ")
		}
	}
	h.section(title, rows)
}

// bareValue turns --name <text> into --name TEXT, which is as clear and costs fewer tokens.
func bareValue(label string, isChoices bool) string {
	flag, rest, _ := strings.Cut(label, "<")
	value, more, _ := strings.Cut(rest, ">")
	switch {
	case flag == "":
		return label
	case isChoices:
		return flag + value + more
	}
	return flag + strings.ToUpper(value) + more
}

// examples are never wrapped, so that they can be copied.
func (h *help) examples(examples []Example) {
	if len(examples) == 0 {
		return
	}
	h.gap()
	h.WriteString(h.info.Paint(term.Strong, "Examples:") + "\n")
	for _, e := range examples {
		if e.Description != "" {
			h.hanging("  ", "# "+e.Description, term.Muted)
		}
		h.WriteString("  " + safe(e.Command) + "\n")
	}
}

func (e Example) line() string { return strings.TrimSuffix(e.Command+" # "+e.Description, " # ") }

// builtins explains a few built-in flags, names others, and says where they all are.
func (h *help) builtins(p Page) {
	h.params("Built-in flags:", p.Builtins)
	if p.FlagsTopic == "" {
		return
	}
	lead := "  "
	if len(p.Builtins) == 0 {
		h.gap()
		lead = h.info.Paint(term.Strong, "Built-in flags:") + " "
	}
	text := strings.TrimSpace(strings.Join(p.BuiltinNames, " ") + " (all: " + p.FlagsTopic + ")")
	width := cmp.Or(h.info.Width, math.MaxInt)
	for _, line := range term.WrapProse(text, width-term.Width(lead), width-len("  ")) {
		h.WriteString(lead + h.info.Paint(term.Muted, line) + "\n")
		lead = "  "
	}
}

type flagGroup struct {
	title  string
	params []Param
}

// flagGroups sorts flags by their group tags, the ungrouped ones first.
func flagGroups(flags []Param) []flagGroup {
	groups := []flagGroup{{title: "Flags:"}}
	for _, flag := range flags {
		i := 0
		if title := flag.field.Group + ":"; flag.field.Group != "" {
			if i = slices.IndexFunc(groups, func(g flagGroup) bool { return g.title == title }); i < 0 {
				i, groups = len(groups), append(groups, flagGroup{title: title})
			}
		}
		groups[i].params = append(groups[i].params, flag)
	}
	return groups
}
