package mcp

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
)

const (
	lockFlag    = "--lock-globals"
	mustAskFlag = "--must-ask"
	allowFlag   = "--allow"
)

// serveArgs are the limits that whoever starts a server puts on its callers.
type serveArgs struct {
	LockGlobals bool     `help:"Keep callers from setting any global flag."`
	Allow       []string `placeholder:"LIST" jsonschema:"minItems=1" help:"Offer only these: read-only, writes, commands and groups."`
	MustAsk     bool     `help:"Take no model's yes for a confirmation; the person at the client must give it."`
}

func (a serveArgs) applyTo(p incur.Process) incur.Process {
	p.LockGlobals, p.MustAsk = p.LockGlobals || a.LockGlobals, p.MustAsk || a.MustAsk
	return p.Allow(a.Allow...)
}

// splitLimits returns the limits among an entry's arguments, and the other words.
func splitLimits(words []string) (limits serveArgs, others []string) {
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == lockFlag:
			limits.LockGlobals = true
		case word == mustAskFlag:
			limits.MustAsk = true
		case strings.HasPrefix(word, allowFlag+"="):
			limits.Allow = append(limits.Allow, strings.TrimPrefix(word, allowFlag+"="))
		case word == allowFlag && i+1 < len(words):
			i++
			limits.Allow = append(limits.Allow, words[i])
		default:
			others = append(others, word)
		}
	}
	return limits, others
}

// over returns a with the limits of old. Only a new list of what is allowed replaces the old one.
func (a serveArgs) over(old serveArgs) serveArgs {
	a.LockGlobals, a.MustAsk = a.LockGlobals || old.LockGlobals, a.MustAsk || old.MustAsk
	if len(a.Allow) == 0 {
		a.Allow = old.Allow
	}
	return a
}

// addTo returns the arguments of an entry, words, with a over their own limits. It returns them as they are if that changes nothing.
func (a serveArgs) addTo(words []string) []string {
	own, others := splitLimits(words)
	if wanted := a.over(own).flags(); !slices.Equal(wanted, own.flags()) {
		return append(others, wanted...)
	}
	return words
}

func (a serveArgs) flags() (words []string) {
	if a.LockGlobals {
		words = append(words, lockFlag)
	}
	if len(a.Allow) > 0 {
		words = append(words, allowFlag+"="+strings.Join(a.Allow, ","))
	}
	if a.MustAsk {
		words = append(words, mustAskFlag)
	}
	return words
}
