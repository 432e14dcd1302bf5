// Package pager shows long text through the program that a person has chosen for that.
package pager

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/term"
)

// Pager is a program, and the process that it runs in.
type Pager struct {
	// Line is the program's command line, as $PAGER has it.
	Line           string
	SearchPath     string
	Dir            string
	Env            []string
	Stdout, Stderr io.Writer
}

// Choose returns the command line in the first of variables that is set, or else less
// if that is installed. It is "" for no pager, which an empty variable or cat asks for.
func Choose(lookup func(string) (string, bool), variables ...string) string {
	for _, name := range variables {
		if line, isSet := lookup(name); isSet {
			if line = strings.TrimSpace(line); line == "cat" {
				return ""
			}
			return line
		}
	}
	if searchPath, _ := lookup("PATH"); child.Find(searchPath, "less") != "" {
		return "less"
	}
	return ""
}

// Overflows reports whether text, with a shell's prompt below it, is taller than the terminal out.
func Overflows(text []byte, out any) bool {
	columns, free := term.Size(out)
	if columns == 0 || free == 0 {
		return false
	}
	for line := range bytes.Lines(text) {
		width := term.Width(string(bytes.TrimSuffix(line, []byte("\n"))))
		if free -= max(1, (width+columns-1)/columns); free <= 0 {
			return true
		}
	}
	return false
}

// Show returns when the person has left the pager, or ctx has ended. After an error they may not have seen text.
func (p Pager) Show(ctx context.Context, text []byte) error {
	const interrupted = 130
	cmd := p.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(text), p.Stdout, p.Stderr
	// Unless told otherwise, less shows colours and leaves the text on the screen. A later entry wins.
	child.Inherit(cmd, p.Dir, slices.Concat([]string{"LESS=FRX", "LV=-c"}, p.Env))
	err := child.Run(ctx, cmd)
	exit, hasRun := errors.AsType[*exec.ExitError](err)
	if err == nil || ctx.Err() != nil || hasRun && exit.ExitCode() == interrupted {
		return nil
	}
	return fmt.Errorf("the pager %q failed: %w", p.Line, err)
}

func (p Pager) command() *exec.Cmd {
	if runtime.GOOS != "windows" {
		// The trap keeps the shell waiting when Ctrl-C is meant for the pager.
		return exec.Command("/bin/sh", "-c", "trap : INT; "+p.Line)
	}
	program, args, _ := strings.Cut(p.Line, " ")
	if quoted, found := strings.CutPrefix(p.Line, `"`); found {
		program, args, _ = strings.Cut(quoted, `"`)
	}
	return child.Command(p.SearchPath, program, strings.Fields(args)...)
}
