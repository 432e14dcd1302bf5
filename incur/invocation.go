package incur

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
	"github.com/incurgo/incur-go/output"
)

// invocation is the state of one call, shared by every copy of its [Call].
// A front end (argv or a transport) fills in the request, and calls perform.
type invocation struct {
	app     *App
	call    *Call
	process Process
	screen  *screen.Screen
	ctx     context.Context
	cancel  context.CancelCauseFunc
	started time.Time

	// The request.
	node       *node
	spec       *spec
	agent      bool // as detected, whatever middleware does to Call.Agent
	header     map[string][]string
	values     input.Values
	problems   []input.Problem
	view       view
	deliver    func(item any) error
	onProgress func(ProgressUpdate)
	// repeat returns the arguments that make this call again with some flags changed.
	repeat func(changes ...argv.Replacement) []string

	// Bound input, kept as it was bound.
	args    reflect.Value
	globals []reflect.Value

	confirmed, declined, stdinUsed atomic.Bool
	sent                           atomic.Int64
	redactor                       atomic.Pointer[strings.Replacer]

	delivery  sync.Mutex // one item or progress update at a time
	over      bool
	streamErr error

	mu            sync.Mutex
	secrets       []string
	suggestions   []output.Suggestion
	running       []*Progress
	progressCount int
	waited        time.Duration // at prompts that have ended
	askedAt       time.Time     // of the open prompt, if there is one
}

func (a *App) newInvocation(ctx context.Context, p Process, transport string) *invocation {
	inv := &invocation{app: a, process: p.withDefaults(), started: time.Now()}
	inv.ctx, inv.cancel = context.WithCancelCause(ctx)
	inv.call = &Call{Env: Env{vars: &inv.process.Env, dir: p.Dir, machine: a.machine}, Transport: transport, ctx: inv.ctx, inv: inv}
	inv.screen = screen.New(inv.process.Stderr, inv.call.Env.Get)
	return inv
}

func (inv *invocation) setAgent(agent bool) { inv.agent, inv.call.Agent = agent, agent }

// setCommand names the command to run, and returns its definition's faults.
func (inv *invocation) setCommand(n *node) error {
	inv.node, inv.call.Command = n, cmp.Or(n.fullName(), inv.app.name)
	s, err := n.prepare()
	if err != nil {
		return definitionError(err)
	}
	inv.spec = s
	for _, m := range s.models() {
		inv.keepSecret(m.Secrets(inv.call.Env.Get)...)
	}
	return nil
}

// ownsStdout reports whether only the result may be written there.
func (inv *invocation) ownsStdout() bool { return inv.agent || inv.node != nil && inv.node.isRaw() }

func (inv *invocation) pipeClosed() bool {
	why := interruption(inv.ctx)
	return why != nil && why.ExitCode == exitClosedPipe
}

// perform takes a routed call from raw input to its answer.
func (inv *invocation) perform() answer {
	var result any
	err := inv.protect(func() error {
		if err := inv.admit(); err != nil {
			return err
		}
		var err error
		result, err = inv.step(inv.spec.middleware, inv.call)
		return err
	})
	inv.delivery.Lock()
	inv.over = true
	inv.delivery.Unlock()
	inv.screen.Close()
	return inv.conclude(result, err)
}

// protect runs an author's code, and returns its panic as an error.
func (inv *invocation) protect(fn func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprint(redactingWriter{inv}, term.Safe(fmt.Sprintf("panic: %v\n\n%s", value, debug.Stack())))
			cause, _ := value.(error)
			err = &Error{Code: CodeInternal, Message: fmt.Sprintf("panic: %v", value), Cause: cause}
		}
	}()
	return fn()
}

// finish tells the observers, and releases the call.
func (inv *invocation) finish(a answer) {
	defer inv.cancel(nil)
	for _, observe := range inv.app.observers {
		// The caller has its answer, so a panic here is only printed.
		_ = inv.protect(func() error {
			observe(Outcome{Call: inv.call, Result: a.result, Err: AsError(a.err), Duration: time.Since(inv.started)})
			return nil
		})
	}
}
