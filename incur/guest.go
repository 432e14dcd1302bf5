package incur

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/input"
)

// Guest is another framework's command tree inside an app. It gets, untouched,
// each command line that names none of the app's own commands. Its members are
// listed beside those, and servers run the ones that are not LocalOnly.
type Guest struct {
	// Members describes what the guest has in the group at path, which may be nothing.
	Members func(path []string) []Definition
	// Read looks at a command line by the guest's grammar.
	Read func(words []string) GuestLine
	// Run runs a command line, with the process's own signals and streams.
	Run func(ctx context.Context, p Process) (exitCode int)
	// Complete returns what may complete current after words, each perhaps with a
	// tab and a description, and whether file names may too.
	Complete func(ctx context.Context, words []string, current string) (candidates []string, files bool)
	// Flags, if set, returns the JSON Schema of flags that every command of the app
	// accepts for the guest. They are local. Read them with Globals[json.RawMessage].
	Flags func() json.RawMessage
}

// GuestLine is what a [Guest] makes of a command line.
type GuestLine struct {
	// Depth counts the words that name the guest's command or group.
	Depth int
	// Runs is set if that is a command, rather than a group that only shows its help.
	Runs bool
	// Words is the line without the flags, and their values, that the guest knows.
	Words []string
}

func (a *tool) addGuest(guest Guest) {
	if a.guest != nil || guest.Members == nil || guest.Read == nil || guest.Run == nil || guest.Complete == nil {
		mustDefine(errors.New("an app can have one Guest, which must set Members, Read, Run and Complete"))
	}
	a.guest, a.root.members.hasGuest = &guest, true
	if guest.Flags == nil {
		return
	}
	a.root.globals = append(a.root.globals, &globalSet{reflect.TypeFor[json.RawMessage](), sync.OnceValues(func() (*input.Model, error) {
		schema, err := readSchema("Flags", guest.Flags())
		if err != nil {
			return nil, err
		}
		m, err := input.FromSchema(schema, nil, nil)
		if err != nil {
			return nil, err
		}
		for _, f := range m.Fields {
			f.Local = true
		}
		return m, errors.Join(m.Reserved()...)
	})})
}

// guestTakes reports whether words are the guest's to run. A group that holds
// commands of both is described by the app, for help and wherever describes is set.
func (c *cli) guestTakes(words []string, describes bool) bool {
	if c.app.guest == nil {
		return false
	}
	line := c.app.guest.Read(words)
	r := (&treeReader{console: c.console, mode: loadNothing, withoutGuest: true}).route(line.Words)
	if r.err != nil && line.Depth <= len(r.node.path()) {
		r = (&treeReader{console: c.console, mode: loadForGood, withoutGuest: true}).route(line.Words)
	}
	n, depth := r.node, len(r.node.path())
	hasFlag := func(flags ...*input.Field) bool {
		return slices.ContainsFunc(flags, func(f *input.Field) bool { return slices.Contains(line.Words, f.Label()) })
	}
	f := c.app.flags()
	asksUs := hasFlag(f.llms, f.llmsFull, f.schema) || slices.ContainsFunc(c.app.stdioServers, func(s stdioServer) bool { return hasFlag(s.flag) })
	asksForHelp := describes || r.help || hasFlag(f.help) || slices.Contains(line.Words, "-h")
	switch _, isCommand := n.command(); {
	case n.isBuiltin():
		return line.Depth > 0
	case line.Depth > depth:
		return line.Runs || !asksUs
	case line.Depth < depth && (asksForHelp || !line.Runs) || r.err != nil || isCommand && !r.lost:
		return false
	case r.lost:
		isTopic := asksForHelp && depth == 0 && r.unknown == c.app.flagsTopic()
		return !isTopic && c.tree.plugin(r) == ""
	case len(n.declared()) == 0:
		return !asksUs
	}
	return !asksUs && !asksForHelp && (line.Runs || len(words) > depth)
}

func (c *cli) guestCandidates(words []string, current string) (reply completion.Reply) {
	defer c.process.host.divertStdout()()
	var candidates []string
	_ = c.protect(func() error { // a completer that panics offers nothing
		candidates, reply.Files = c.app.guest.Complete(c.ctx, words, current)
		return nil
	})
	if flag, _, assigns := strings.Cut(current, "="); assigns && strings.HasPrefix(flag, "-") {
		reply.Lead = flag + "="
	}
	for _, candidate := range candidates {
		value, description, _ := strings.Cut(candidate, "\t")
		reply.Add(value, description)
	}
	return reply
}
