package incur

import (
	"context"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/testkit/tap"
)

// Run runs one command line in p, and returns its exit code. Unlike
// [App.Main] it leaves signals and the real process's streams alone.
func (a *App) Run(ctx context.Context, p Process) (exitCode int) {
	ctx, testTap := tap.Take(ctx)
	con := a.newConsole(ctx, p)
	defer con.close()
	c := &cli{console: con, tree: &treeReader{console: con, mode: loadForGood, onCommandLine: true}, tap: testTap}
	if wordAt(p.Args, 0) == completeWord && a.hasCompletions() && (a.guest == nil || completion.IsRequest(p.Args[1:])) {
		return c.complete(p.Args[1:])
	}
	if c.guestTakes(p.Args, false) {
		c.process.host.releaseSignals()
		return a.guest.Run(ctx, c.process)
	}

	line := c.parse(p.Args)
	if program := c.tree.plugin(line.route); program != "" && !line.asksForFlags {
		return c.runPlugin(program, line.route)
	}
	var r response
	var streamed bool
	if line.asksAbout() {
		r = c.describe(line)
	} else {
		r, streamed = c.call(line), line.spec.streams && !line.spec.raw
	}
	c.tap.End(tap.End{Result: r.result, Suggestions: r.meta.CTA.Commands, Err: r.err, Agent: line.agent, Streams: streamed})
	return r.exitCode()
}

// cli is the argv front end of one call.
type cli struct {
	*console
	tree *treeReader
	tap  tap.Tap
}

// call runs the line's command, or refuses it, and writes the response.
func (c *cli) call(line *parsedLine) response {
	c.process.host.awaitSignals()
	out := c.newPresenter(line, line.spec)
	req := c.newRequest(line, out)
	if req.refusal == nil && req.ownsStdout() {
		req.refusal = c.process.host.takeStreams(&c.process, c.app.ownsStdin(line.target))
	}

	inv := newInvocation(c.console, req)
	stopWatching := out.watchPipe()
	r := response{err: AsError(errGoexit())}
	inv.run(func(done response) {
		stopWatching()
		r = out.present(done)
		inv.tellObservers(r)
		c.stderr.Close() // after a Goexit, Main exits from here
	})
	return r
}
