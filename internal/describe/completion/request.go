// Package completion holds the shells' completion scripts, and the protocol
// between them and a tool. People save scripts to files, so a later release
// must still answer them.
//
// A script runs "tool __complete SHELL ARG...". For zsh and fish the arguments
// are the unquoted words after the tool's name, the last being the one under
// the cursor, up to it. The reply's first line is "files" if the shell should
// offer file names too, else "values", then a tab and the start of the word
// that stays. Each further line is a value to follow that start, with perhaps
// a tab and a description.
//
// bash, PowerShell and nushell insert a candidate as it is, so the tool quotes for them,
// and lists their files: see the files named for them.
package completion

import (
	"errors"
	"fmt"
	"slices"
)

// Host is where the shell runs.
type Host struct {
	Lookup func(name string) (string, bool)
	// Path resolves a relative path, or one that begins with a tilde.
	Path func(path string) string
}

// Offer returns what may complete current, which follows words.
type Offer func(words []string, current string) Reply

// IsRequest reports whether args, which follow "__complete", are from one of our scripts.
func IsRequest(args []string) bool {
	return len(args) >= 2 && slices.Contains([]string{"bash", "zsh", "fish", "powershell", "nushell"}, args[0])
}

// Answer replies to a script, whose arguments after "__complete" are args.
func Answer(args []string, host Host, offer Offer) ([]byte, error) {
	if len(args) >= 2 {
		switch shell, args := args[0], args[1:]; {
		case shell == "zsh" || shell == "fish":
			return answerWords(args, offer), nil
		case shell == "bash" && len(args) >= 3:
			return answerBash(args[0], args[1], args[2], host, offer), nil
		case shell == "nushell":
			return answerNushell(args, host, offer), nil
		case shell == "powershell":
			return answerPowerShell(args, host, offer)
		}
	}
	return nil, errors.New(`__complete takes a shell and its words, as in: __complete fish deploy ""`)
}

func answerWords(words []string, offer Offer) []byte {
	words, current := words[:len(words)-1], words[len(words)-1]
	reply := offer(words, current)
	reply.narrow(current)
	kind := "values"
	if reply.Files {
		kind = "files"
	}
	out := fmt.Appendf(nil, "%s\t%s\n", kind, reply.Lead)
	for _, c := range reply.candidates {
		out = append(out, c.value...)
		if c.description != "" {
			out = append(append(out, '\t'), c.description...)
		}
		out = append(out, '\n')
	}
	return out
}

// resolve returns all that completes current, file names included.
func (r Reply) resolve(current string, host Host) Reply {
	if r.Files {
		r.addFiles(current, host.Path)
	}
	r.narrow(current)
	return r
}
