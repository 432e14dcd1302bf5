package textview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
	"github.com/incurgo/incur-go/internal/term"
)

const (
	// A column that is no wider than this is shown whole or not at all.
	widestUncut = 24
	// mostColumns is more than a person takes in.
	mostColumns = 10
)

// Fit asks for tables of one line a row, with the columns that fit. It applies on a terminal only.
type Fit struct {
	// ByOrder ranks the columns as they stand, not by how telling they are.
	ByOrder bool
	// Advice says how to see what is left out. Without it nothing is.
	Advice string
	// OnRequest names columns that the value lacks, and that the advice would show too.
	OnRequest []string
}

// choice is a column of a fitted table.
type choice struct {
	field rows.Field
	column
	cells []cell
}

// fittedTable writes the most informative columns of items that fit, and says what it has left out.
func (p *page) fittedTable(items []jsonx.Value, indent int) bool {
	chosen := p.choose(items, p.room(indent))
	if len(chosen) == 0 {
		return false
	}
	columns, cells, isCut := make([]column, len(chosen)), make([]cell, len(chosen)), false
	for i, c := range chosen {
		c.name = term.Truncate(c.name, c.width)
		columns[i], isCut = c.column, isCut || c.name != chosen[i].name
	}
	p.header(columns, indent)
	for n := range items {
		for i, c := range chosen {
			cells[i] = c.cells[n]
			cells[i].text = term.Shorten(cells[i].text, c.width)
			isCut = isCut || cells[i].text != c.cells[n].text
		}
		p.row(columns, cells, indent)
	}
	p.noteLeftOut(leftOut(items, chosen), isCut, indent)
	return true
}

// noteLeftOut says what a table lacks. The first note also names the columns that are shown on request.
func (p *page) noteLeftOut(fields []string, isCut bool, indent int) {
	if note := p.Fit.note(append(fields, p.Fit.OnRequest...), isCut, p.room(indent)); note != "" {
		p.hanging(indent, "", cell{text: note, tone: term.Muted})
	}
	p.Fit.OnRequest = nil
}

// choose returns columns in the order in which they are shown, with their final widths.
func (p *page) choose(items []jsonx.Value, room int) []choice {
	var chosen []choice
	free := room + gap
	for _, field := range p.Fit.candidates(items) {
		if len(chosen) == mostColumns && !p.Fit.ByOrder || !field.IsUseful && len(chosen) > 2 || free < gap+2 {
			break
		}
		c := newChoice(field, items)
		if c.widest > widestUncut { // the first long column is usually what a row is known by
			c.width = min(c.widest, max(widestUncut, c.widestURL, room/(3+len(chosen)/2)))
		}
		if len(chosen) == 0 {
			c.width = min(c.width, room)
		}
		if c.width+gap <= free {
			chosen, free = append(chosen, c), free-c.width-gap
		}
	}
	for i := range chosen {
		more := min(free, max(0, chosen[i].widest-chosen[i].width))
		chosen[i].width, free = chosen[i].width+more, free-more
	}
	if !p.Fit.ByOrder {
		slices.SortStableFunc(chosen, func(a, b choice) int { return rows.CompareForReading(a.field, b.field) })
	}
	return chosen
}

func (f Fit) candidates(items []jsonx.Value) []rows.Field {
	const most = 30
	if !f.ByOrder {
		fields := rows.RankFields(items, func(v jsonx.Value) string {
			if value := lineOf(v); !value.isBlank {
				return value.text
			}
			return ""
		})
		return fields[:min(len(fields), most)]
	}
	var fields []rows.Field
	for key := range items[0].Members() {
		fields = append(fields, rows.Field{Path: keypath.Path{{Key: key}}, IsUseful: true})
	}
	return fields
}

func newChoice(field rows.Field, items []jsonx.Value) choice {
	var keys []string
	for _, step := range field.Path {
		keys = append(keys, step.Key)
	}
	name := term.SafeLine(strings.Join(keys, "."))
	c := choice{field: field, column: column{name: name, width: term.Width(name)}, cells: make([]cell, len(items))}
	for i, item := range items {
		c.cells[i] = lineOf(field.Path.In(item))
		c.measure(c.cells[i])
	}
	c.widest = max(c.width, c.widest)
	c.width = c.widest
	return c
}

// lineOf returns any value on one line, and a time as an age.
func lineOf(v jsonx.Value) cell {
	if at, isTime := timeIn(v); isTime {
		v = Age(at)
	}
	value, isCell := inline(v, true)
	if !isCell {
		var parts []string
		for item := range v.Items() {
			parts = append(parts, lineOf(item).text)
		}
		for key, member := range v.Members() {
			parts = append(parts, term.Safe(key)+": "+lineOf(member).text)
		}
		value.text = strings.Join(parts, ", ")
	}
	if strings.ContainsAny(value.text, "\n\t") {
		value.text = strings.Join(strings.Fields(strings.ReplaceAll(value.text, `\r`+"\n", " ")), " ")
	}
	return value
}

// leftOut returns the keys of the items that no column shows whole.
func leftOut(items []jsonx.Value, chosen []choice) []string {
	var keys []string
	seen := map[string]bool{}
	for _, c := range chosen {
		seen[c.field.Path[0].Key] = seen[c.field.Path[0].Key] || len(c.field.Path) == 1
	}
	var partly []string
	for _, item := range items {
		for key := range item.Members() {
			switch isWhole, isShown := seen[key]; {
			case isWhole:
			case isShown:
				partly = append(partly, key)
			default:
				keys = append(keys, key)
			}
			seen[key] = true
		}
	}
	return append(keys, partly...)
}

// note names as many of the fields as the line has room for.
func (f Fit) note(fields []string, isCut bool, room int) string {
	if len(fields) == 0 && !isCut {
		return ""
	}
	if len(fields) == 0 {
		return "Long values are cut. " + f.Advice
	}
	line := fmt.Sprintf("Left out: %d fields. %s", len(fields), f.Advice)
	for n := 1; n <= len(fields); n++ {
		names := term.SafeLine(strings.Join(fields[:n], ", "))
		if n < len(fields) {
			names += fmt.Sprintf(" +%d", len(fields)-n)
		}
		longer := "Left out: " + names + ". " + f.Advice
		if term.Width(longer) > room && len(fields) > 1 {
			break
		}
		line = longer
	}
	return line
}
