package permissions

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam/hook"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// rules are what every client is told, each in its own language.
type rules struct {
	app string
	// shell is nil if the rules are only for MCP.
	shell *shellRules

	server                string
	readTools, otherTools []string
}

func (r *rules) setTools(effects map[string]incur.Effect) {
	for _, name := range slices.Sorted(maps.Keys(effects)) {
		if effects[name] == incur.ReadOnly {
			r.readTools = append(r.readTools, name)
		} else {
			r.otherTools = append(r.otherTools, name)
		}
	}
}

// toolPrefix is the server's name as clients put it into the names of its tools.
func (r rules) toolPrefix() string {
	return regexp.MustCompile(`[^A-Za-z0-9_-]`).ReplaceAllString(r.server, "_")
}

// line is the first words of a command line, with the app's name.
type line []string

func (l line) String() string { return strings.Join(l, " ") }

func (l line) startsWith(other line) bool {
	return len(l) >= len(other) && slices.Equal(l[:len(other)], other)
}

// isPlain reports whether l reads the same to a shell and inside a pattern.
func (l line) isPlain() bool {
	return shellword.Join(l) == l.String() && !strings.ContainsAny(l.String(), `*?()'"\`)
}

type shellRules struct {
	// reads may go on with any words, and exactReads with none.
	reads, exactReads []line
	// others begin the lines of all other commands. Each is as short as it can be without taking in a read.
	others []line
	// localFlags are the flags of reads that name a file or change the address.
	localFlags []string
}

func newShellRules(app string, prefixes []hook.Prefix) *shellRules {
	var s shellRules
	var others []line
	for _, p := range prefixes {
		switch l := append(line{app}, p.Words...); {
		case !p.OnlyReads || !l.isPlain():
			others = append(others, l)
		case p.Exact:
			s.exactReads = append(s.exactReads, l)
		default:
			s.reads = append(s.reads, l)
		}
		s.localFlags = append(s.localFlags, p.LocalFlags...)
	}
	slices.Sort(s.localFlags)
	s.localFlags = slices.Compact(s.localFlags)
	for _, l := range others {
		for len(l) > 2 && !s.hasReadIn(l[:len(l)-1]) {
			l = l[:len(l)-1]
		}
		if !slices.ContainsFunc(s.others, l.startsWith) {
			s.others = append(s.others, l)
		}
	}
	return &s
}

func (s *shellRules) hasReadIn(group line) bool {
	isInside := func(l line) bool { return l.startsWith(group) }
	return slices.ContainsFunc(s.reads, isInside) || slices.ContainsFunc(s.exactReads, isInside)
}

// localTexts returns the texts that show a line to have a local flag, or a value from a file.
func (s *shellRules) localTexts() []string {
	texts := []string{" @", "=@", "'@", `"@`}
	for _, flag := range s.localFlags {
		if !strings.HasPrefix(flag, "--") {
			flag = " " + flag // A short flag's letter also follows the hyphen inside many words.
		}
		// The flags are sorted, so one that begins another comes first, and matches both.
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(flag, text) }) {
			texts = append(texts, flag)
		}
	}
	return texts
}
