package incur

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
)

// Check reflects on every command and parses every example, and returns all
// the faults it finds, one a line. It runs no command. Call it from a test.
func (a *App) Check() error {
	var faults []error
	seen := map[string]bool{}
	add := func(where string, err error) {
		if err == nil {
			return
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			// A fault in a struct that many commands share is one fault.
			if !seen[line] || !strings.Contains(strings.SplitN(line, " ", 2)[0], ".") {
				seen[line] = true
				faults = append(faults, fmt.Errorf("%s: %s", where, line))
			}
		}
	}
	commands := a.root.commands()
	for _, builtin := range a.builtinCommands() {
		commands = append(commands, builtin.commands()...)
	}
	for _, n := range commands {
		where := a.commandLine(n)
		s, err := n.prepare()
		add(where, err)
		_, resultErr := s.output()
		add(where, resultErr)
		for _, example := range s.examples {
			if err == nil {
				add("the example "+a.commandLine(n, example.Args...), a.checkExample(n, example))
			}
		}
	}
	for _, n := range a.root.emptyGroups() {
		add(a.commandLine(n), errors.New("there are no commands; use Add"))
	}
	for _, check := range a.checks {
		add(a.name, check())
	}
	return errors.Join(faults...)
}

func (n *node) emptyGroups() []*node {
	if n.group == nil {
		return nil
	}
	if n.own == nil && len(n.children) == 0 {
		return []*node{n}
	}
	var empty []*node
	for _, child := range n.children {
		empty = append(empty, child.emptyGroups()...)
	}
	return empty
}

// checkExample binds an example as a call would be, except that it reads no
// file, calls no Validate method, and trusts variables to be set.
func (a *App) checkExample(n *node, example Example) error {
	c := &cli{invocation: a.newInvocation(context.Background(), Process{}, "cli")}
	defer c.cancel(nil)
	if err := c.parse(slices.Concat(n.path(), example.Args)); err != nil {
		return err
	}
	if c.node == nil || c.node.fullName() != n.fullName() {
		return errors.New("it calls another command")
	}
	unread := c.flags.InputJSON == "-" || strings.HasPrefix(c.flags.InputJSON, "@")
	return c.protect(func() error {
		c.checkCombinations()
		if !unread {
			if err := c.offerInputJSON(); err != nil {
				return err
			}
		}
		c.bind(input.Host{SkipValidate: true})
		c.problems = slices.DeleteFunc(c.problems, func(p input.Problem) bool {
			return p.Missing != nil && (unread || c.asksAbout() || len(p.Missing.Env) > 0)
		})
		if len(c.problems) > 0 {
			return c.refusal("")
		}
		return nil
	})
}
