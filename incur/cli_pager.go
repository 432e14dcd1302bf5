package incur

import (
	"time"

	"github.com/incurgo/incur-go/internal/term/pager"
	"github.com/incurgo/incur-go/internal/text/names"
)

// page shows text in the person's pager, and reports false if it is still to be written.
func (p *presenter) page(text []byte) (shown bool) {
	isForPerson := p.app.opts.Pager && !p.agent && p.output.screen.Redraw && !p.env.CI() && p.env.CodingAgent() == ""
	if !isForPerson || p.spec.streams || p.spec.raw || p.ctx.Err() != nil || !pager.Overflows(text, p.process.Stdout) {
		return false
	}
	variables := []string{names.Variable(p.app.name) + "_PAGER", "PAGER"}
	if readsVariable(p.spec.fields, variables[0]) {
		variables = variables[1:]
	}
	line := pager.Choose(p.env.Lookup, variables...)
	if line == "" {
		return false
	}

	p.process.host.AwaitSignals()
	takeBack, _ := p.process.host.LendInterrupts()
	defer takeBack()
	opened := time.Now()
	err := pager.Pager{
		Line: line, SearchPath: p.env.Get("PATH"), Dir: p.process.Dir, Env: p.process.Env, Stdout: p.process.Stdout, Stderr: p.process.Stderr,
	}.Show(p.ctx, text)
	p.reading += time.Since(opened)
	if err != nil {
		p.warn(err.Error())
	}
	return err == nil
}
