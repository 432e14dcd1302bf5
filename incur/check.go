package incur

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/query/view"
)

// Check reflects on every command and parses every example, and returns all
// the faults it finds, one a line. It runs no command, but loads every [Lazy]
// with the real process's variables; calls do not reuse that. Call it from a test.
func (a *App) Check() error {
	var faults []error
	seen := map[string]bool{}
	add := func(where string, err error) {
		if err == nil {
			return
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			// A fault that begins with "struct.Field" is reported once, however many commands share the struct.
			firstWord, _, _ := strings.Cut(line, " ")
			if !seen[line] || !strings.Contains(firstWord, ".") {
				seen[line] = true
				faults = append(faults, fmt.Errorf("%s: %s", where, line))
			}
		}
	}
	tree := &a.listForInspection().tree
	commands := tree.commands(a.root, everyNode)
	for _, builtin := range a.builtinsIn(a.root) {
		commands = append(commands, tree.commands(builtin, everyNode)...)
	}
	for _, err := range tree.leftOut {
		add(a.name, err)
	}
	for _, n := range commands {
		where := a.commandLine(n)
		s, err := n.spec()
		add(where, err)
		result, resultErr := s.output()
		add(where, resultErr)
		add(where, view.CheckTable(s.table, result))
		add(where, view.CheckColumns(s.columns, s.table, view.Command{Schema: result, Streams: s.streams}))
		for _, example := range s.examples {
			if err == nil {
				add("the example "+a.commandLine(n, example.Args...), a.checkExample(n, example))
			}
		}
	}
	for _, n := range a.root.declaredGroups() {
		add(a.commandLine(n), tree.checkMembers(n))
		add(a.commandLine(n), n.checkCompleters())
		for _, example := range n.examples {
			add("the example "+a.commandLine(n, example.Args...), a.checkExample(n, example))
		}
	}
	if a.profiles.hasFlag() && argv.Scope(a.root.globalFields()).Owner("--profile") != nil {
		add(a.name, errors.New("the global flag --profile hides the built-in one that chooses a profile; remove it"))
	}
	for _, check := range a.checks {
		add(a.name, check())
	}
	return errors.Join(faults...)
}

// checkMembers reports a hand-written group that is empty, or whose members hide something of a Lazy's.
func (t *treeReader) checkMembers(n *node) error {
	_, hasOwn := n.command()
	lazies, err := t.merged(n, everyNode)
	if !hasOwn && len(n.declared())+len(lazies) == 0 && !n.hasGuest && err == nil {
		return errors.New("there are no commands; use Add")
	}
	var faults []error
	for _, member := range n.declared() {
		for _, word := range append([]string{member.name}, member.traits().Aliases...) {
			namesakes, _ := t.namesakes(member, word, everyNode) // listing the commands has reported any failure
			for _, other := range namesakes {
				if other.name == word && t.hides(member, other) {
					faults = append(faults, fmt.Errorf("'%s' hides the '%s' that a Lazy supplies; rename one of them, or leave that one out of the Lazy", t.app.commandLine(member), t.app.commandLine(other)))
				}
			}
		}
	}
	return errors.Join(faults...)
}

// hides reports whether a caller loses something of other, because member has its name.
// A command in the place of a command is no loss, since that is how an author replaces one.
func (t *treeReader) hides(member, other *node) bool {
	merges := member.mayMerge() && member.name == other.name
	member, err := t.open(member)
	other, otherErr := t.open(other)
	if err != nil || otherErr != nil {
		return false // listing the commands has reported it
	}
	_, memberRuns := member.command()
	_, otherRuns := other.command()
	return otherRuns && !memberRuns || other.hasSubcommands() && !merges
}

// declaredGroups returns n and the groups below it, outside any Lazy.
func (n *node) declaredGroups() []*node {
	if n.kind != groupNode {
		return nil
	}
	groups := []*node{n}
	for _, child := range n.declared() {
		groups = append(groups, child.declaredGroups()...)
	}
	return groups
}

// checkExample binds an example as a call would be, except that it reads no
// file, calls no Validate method, and trusts variables to be set.
func (a *App) checkExample(n *node, example Example) error {
	state := a.newCallState(context.Background(), Process{})
	c := &cli{callState: state, tree: &treeReader{callState: state, mode: loadForInspection, onCommandLine: true}}
	line := c.parse(slices.Concat(n.path(), example.Args))
	if line.err != nil {
		return line.err
	}
	if n.isCommand() && line.target.fullName() != n.fullName() {
		return errors.New("it calls another command")
	}
	unread := line.flags.inputJSON == "-" || strings.HasPrefix(line.flags.inputJSON, "@")
	r := line.request()
	r.problems = append(r.problems, c.checkCombinations(line)...)
	files := &argv.Files{OpensNone: true}
	files.Expand(r.values, r.spec.fields, a.flags().fromFile)
	r.problems = append(r.problems, files.Problems...)
	if !unread {
		if err := c.addInputJSON(r, line, files); err != nil {
			return err
		}
	}
	_, hasRows := r.values[a.flags().run.each]
	return c.protect(func() error {
		_, problems := bind(state, r, nil, state.env, input.Host{SkipValidate: true})
		problems = slices.DeleteFunc(problems, func(p input.Problem) bool {
			return p.Missing != nil && (unread || hasRows || line.asksAbout() || len(p.Missing.Env) > 0)
		})
		if len(problems) > 0 {
			return a.refusal(r, problems, "")
		}
		return nil
	})
}
