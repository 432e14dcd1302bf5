// Picture turns a terminal's screen, as "tmux capture-pane -e" prints it, into SVG.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"
)

// These are in pixels.
const (
	cellWidth  = 8
	lineHeight = 18
	margin     = 16
)

var (
	// token is a change of style, or a run of words with single spaces between them, or any other character.
	token   = regexp.MustCompile(`\x1b\[([0-9;]*)m|[^\x1b\s]+(?: [^\x1b\s]+)*|\s`)
	colours = map[string]string{"31": "#ff7b72", "32": "#7ee787", "33": "#e3b341", "34": "#79c0ff", "35": "#d2a8ff", "36": "#56d4dd", "90": "#8b949e"}
)

type style struct {
	colour    string
	bold, dim bool
}

func (s *style) apply(code string) {
	switch code {
	case "", "0":
		*s = style{}
	case "1":
		s.bold = true
	case "2":
		s.dim = true
	case "22":
		s.bold, s.dim = false, false
	case "49": // the default background
	default:
		s.colour = colours[code]
	}
}

func (s *style) attributes() (text string) {
	if s.colour != "" {
		text += ` fill="` + s.colour + `"`
	}
	if s.bold {
		text += ` font-weight="bold"`
	}
	if s.dim {
		text += ` opacity="0.6"`
	}
	return text
}

func main() {
	screen, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var body strings.Builder
	var current style
	row, column, widest := 1, 0, 0
	for _, match := range token.FindAllStringSubmatch(strings.TrimRight(string(screen), "$ \n"), -1) {
		switch text := match[0]; text[0] {
		case '\x1b':
			for code := range strings.SplitSeq(match[1], ";") {
				current.apply(code)
			}
		case '\n':
			row, column = row+1, 0
		case ' ':
			column++
		default: // its length is fixed, so that columns line up in any font
			cells := utf8.RuneCountInString(text)
			fmt.Fprintf(&body, `<text x="%d" y="%d" textLength="%d"%s>%s</text>`+"\n",
				margin+column*cellWidth, margin+row*lineHeight-lineHeight/4, cells*cellWidth, current.attributes(), html.EscapeString(text))
			column += cells
			widest = max(widest, column)
		}
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" fill="#e6edf3" font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="13.3">
<rect width="100%%" height="100%%" rx="8" fill="#161b22"/>
%s</svg>
`, 2*margin+widest*cellWidth, 2*margin+row*lineHeight, &body)
}
