package prompt

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
)

// menuHeight is the most choices that are shown at once. Typing narrows a list that has more.
const menuHeight = 10

// menu is the state of a [Select].
type menu struct {
	Question
	typed   string
	matches []string
	at      int // in matches
}

func (t terminal) menu(q Question) (answer string, err error) {
	fmt.Fprint(t, screen.HideCursor)
	defer func() {
		fmt.Fprint(t, screen.EraseBelow+t.lead(q)+t.info.Paint(term.Accent, term.SafeLine(answer))+"\r\n"+screen.ShowCursor)
	}()
	for m := (menu{Question: q, matches: q.Choices}); ; {
		info, rows := t.info, 0
		if columns, height := term.Size(t.Writer); columns > 0 {
			info.Width, rows = columns, height
		}
		lines, page := m.lines(info, rows)
		fmt.Fprintf(t, "%s%s\r\x1b[%dA", screen.EraseBelow, strings.Join(lines, "\r\n"), len(lines)-1)

		pressed, err := t.readKey()
		switch {
		case err != nil:
			return "", err
		case pressed == keyCancel, pressed == keyEscape && m.typed == "":
			return "", ErrInterrupted
		case pressed == keyEnter && len(m.matches) > 0:
			return m.matches[m.at], nil
		}
		m.press(pressed, page)
	}
}

func (m *menu) isLong() bool { return len(m.Choices) > menuHeight }

// press moves among the matches, or changes what narrows them. page is how many are shown.
func (m *menu) press(pressed key, page int) {
	count := max(1, len(m.matches))
	switch {
	case pressed == keyUp, pressed == 'k' && !m.isLong():
		m.at = (m.at + count - 1) % count
	case pressed == keyDown, pressed == 'j' && !m.isLong():
		m.at = (m.at + 1) % count
	case pressed == keyPageUp:
		m.at = max(m.at-page, 0)
	case pressed == keyPageDown:
		m.at = min(m.at+page, count-1)
	case pressed == keyHome:
		m.at = 0
	case pressed == keyEnd:
		m.at = count - 1
	case !m.isLong():
	case pressed == keyClear, pressed == keyEscape:
		m.narrow("")
	case pressed == keyBackspace:
		_, size := utf8.DecodeLastRuneInString(m.typed)
		m.narrow(m.typed[:len(m.typed)-size])
	case pressed > 0:
		m.narrow(m.typed + string(rune(pressed)))
	}
}

// narrow keeps the choices that hold every typed word, in any case, and marks the one that was typed whole.
func (m *menu) narrow(typed string) {
	words := strings.Fields(strings.ToLower(typed))
	m.typed = typed
	m.matches = slices.DeleteFunc(slices.Clone(m.Choices), func(choice string) bool {
		choice = strings.ToLower(choice)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(choice, word) })
	})
	m.at = max(0, slices.Index(m.matches, typed))
}

// lines draws the menu for a terminal of that many rows, which is 0 if unknown. page is how many choices it has room for.
func (m *menu) lines(info term.Info, rows int) (lines []string, page int) {
	room := info.Width - 3
	for i, line := range term.WrapStrictly(term.SafeLine(m.Text), room) {
		mark := info.Paint(term.Accent, "?")
		if i > 0 {
			mark = " "
		}
		lines = append(lines, mark+" "+info.Paint(term.Strong, line))
	}
	if m.typed != "" {
		lines = append(lines, info.Paint(term.Muted, "/ ")+term.Truncate(m.typed, room))
	}
	page = menuHeight
	if rows > 0 {
		page = max(1, min(page, rows-len(lines)-2))
	}
	first := max(0, min(m.at-page/2, len(m.matches)-page))
	for i := first; i < min(first+page, len(m.matches)); i++ {
		choice := term.Truncate(term.SafeLine(m.matches[i]), room)
		if i == m.at {
			lines = append(lines, info.Paint(term.Accent, "❯ "+choice))
		} else {
			lines = append(lines, "  "+choice)
		}
	}
	return append(lines, info.Paint(term.Muted, term.Truncate("  "+m.footer(), info.Width-1))), page
}

func (m *menu) footer() string {
	place := fmt.Sprintf("%d/%d", m.at+1, len(m.matches))
	switch {
	case len(m.matches) == 0:
		return "Nothing matches. Esc clears."
	case m.typed != "":
		return fmt.Sprintf("%s of %d  ↑↓ move, Enter picks, Esc clears", place, len(m.Choices))
	case m.isLong():
		return place + "  Type to narrow; ↑↓ PgUp PgDn move, Enter picks"
	}
	return place + "  ↑↓ move, Enter picks"
}
