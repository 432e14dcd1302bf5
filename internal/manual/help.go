package manual

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// A label wider than this has its text on the next line.
const maxLabel = 30

// A pipe gets neither title, since <name> and --name say the same.
const argumentsTitle, flagsTitle = "Arguments:", "Flags:"

// Help writes a page: aligned, wrapped and styled for a terminal, and in as
// few tokens as will hold it for a pipe, which has no width.
func Help(p Page, info term.Info) string {
	h := help{info: info, roomy: info.Width > 0}
	h.prose(p.Summary)
	h.prose(p.Description)
	h.gap()
	h.hanging(h.info.Paint(term.Strong, "Usage:")+" ", p.Usage, term.Plain)
	if p.GroupUsage != "" && p.GroupUsage != p.Usage {
		h.hanging("       ", p.GroupUsage, term.Plain)
	}
	h.fact("Aliases:", p.Aliases)
	h.fact("Effect:", p.traits())
	h.commands("Commands:", p.Commands, false)
	h.params(argumentsTitle, p.Arguments)
	for _, group := range flagGroups(p.Flags) {
		h.params(group.title, group.params)
	}
	h.params("Global flags:", p.GlobalFlags)
	h.params("Secret variables:", p.Secrets)
	h.examples(p.Examples)
	h.commands("Built-in commands:", p.Commands, true)
	h.builtins(p)
	return h.String()
}

// safe keeps text that a service has supplied from driving the terminal.
func safe(text string) string { return term.Safe(strings.ReplaceAll(text, "\r\n", "\n")) }

type help struct {
	strings.Builder
	info  term.Info
	roomy bool
}

type row struct {
	label, text, notes string
	hasValue           bool
}

func (h *help) gap() {
	if h.roomy && h.Len() > 0 {
		h.WriteByte('\n')
	}
}

func (h *help) prose(text string) {
	if text = strings.TrimSpace(text); text != "" {
		h.gap()
		h.hanging("", text, term.Plain)
	}
}

// hanging writes lead, then text whose further lines stand under its first.
func (h *help) hanging(lead, text string, tone term.Tone) {
	indent, room := term.Width(lead), 0
	if h.roomy {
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
	if h.roomy || title != argumentsTitle && title != flagsTitle {
		h.WriteString(h.info.Paint(term.Strong, title) + "\n")
	}
	if !h.roomy {
		for _, r := range rows {
			// A colon costs a token, so it stands only where no value ends the label.
			separator := ": "
			if r.hasValue {
				separator = " "
			}
			h.WriteString(strings.TrimSuffix(r.label+separator+r.text, separator) + "\n")
		}
		return
	}
	limit, column := min(maxLabel, h.info.Width*2/5), 0
	for _, r := range rows {
		if width := term.Width(r.label); width <= limit {
			column = max(column, width)
		}
	}
	column = max(column, 2)
	for _, r := range rows {
		lead := term.Spaces(column + 4)
		if width := term.Width(r.label); width > column {
			h.hanging("  ", r.label, term.Accent)
		} else {
			lead = "  " + h.info.Paint(term.Accent, r.label) + term.Spaces(column-width+2)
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
	case indent+term.Width(r.text+" "+r.notes) <= h.info.Width && !strings.Contains(r.text, "\n"):
		h.WriteString(lead + r.text + " " + h.info.Paint(term.Muted, r.notes) + "\n")
	default:
		h.hanging(lead, r.text, term.Plain)
		h.hanging(term.Spaces(indent), r.notes, term.Muted)
	}
}

func (h *help) commands(title string, entries []Entry, builtin bool) {
	var rows []row
	for _, e := range entries {
		if e.Builtin == builtin {
			rows = append(rows, row{label: strings.Join(append([]string{e.Name}, e.Aliases...), ", "), text: e.Summary})
		}
	}
	h.section(title, rows)
}

func (h *help) params(title string, params []Param) {
	rows := make([]row, len(params))
	for i, p := range params {
		if !h.roomy {
			rows[i].label, rows[i].text = p.brief()
			if rows[i].hasValue = p.field.IsFlag() && !p.field.IsSwitch(); rows[i].hasValue {
				rows[i].label = bareValue(rows[i].label, len(p.Enum) > 0)
			}
			continue
		}
		rows[i] = row{label: p.label(), text: p.Help}
		if notes := p.notes("one of " + strings.Join(p.Enum, ", ")); len(notes) > 0 {
			rows[i].notes = parenthesised(notes)
		}
	}
	h.section(title, rows)
}

// bareValue drops the brackets, which cost tokens: --name <text> becomes --name TEXT.
func bareValue(label string, isChoices bool) string {
	flag, rest, _ := strings.Cut(label, "<")
	value, more, _ := strings.Cut(rest, ">")
	if !isChoices {
		value = strings.ToUpper(value)
	}
	return flag + value + more
}

// examples are never wrapped, so that they can be copied.
func (h *help) examples(examples []Example) {
	if len(examples) == 0 {
		return
	}
	h.gap()
	h.WriteString(h.info.Paint(term.Strong, "Examples:") + "\n")
	for _, e := range examples {
		if !h.roomy {
			h.WriteString(safe(e.line()) + "\n")
			continue
		}
		if e.Description != "" {
			h.hanging("  ", "# "+e.Description, term.Muted)
		}
		h.WriteString("  " + e.Command + "\n")
	}
}

func (e Example) line() string { return strings.TrimSuffix(e.Command+" # "+e.Description, " # ") }

// builtins explains the built-in flags at the top, and elsewhere only names them.
func (h *help) builtins(p Page) {
	switch {
	case p.TopHelp == "":
		h.params("Built-in flags:", p.Builtins)
	case h.roomy:
		var names []string
		for _, flag := range p.Builtins {
			names = append(names, flag.Name)
		}
		h.gap()
		h.WriteString(h.info.Paint(term.Strong, "Built-in flags:") + "\n")
		h.hanging("  ", strings.Join(names, " ")+"\nSee '"+p.TopHelp+"'.", term.Muted)
	default:
		h.WriteString("More flags: " + p.TopHelp + "\n")
	}
}

type flagGroup struct {
	title  string
	params []Param
}

// flagGroups sorts flags by their group tags, the ungrouped ones first.
func flagGroups(flags []Param) []flagGroup {
	groups := []flagGroup{{title: flagsTitle}}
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
