package incur

import (
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/query/shaping"
)

// request is a call as a front end hands it over. Only SetOutput changes it afterwards.
type request struct {
	transport string
	// agent is as the front end found it, whatever middleware does to Call.Agent.
	agent, remote bool
	// served is set for a call of Invoke. Its caller did not start the process, and so may not set everything.
	served     bool
	header     map[string][]string
	remoteAddr string
	// outer is the call that makes this one, or nil.
	outer *Call
	// each is set for a call with rows. batch is set for one of those rows, and is the invocation of the whole.
	each  *rowSet
	batch *invocation
	// isCompletion is set at Tab, when the command does not run.
	isCompletion bool
	// ask and mustAsk are those of a Request.
	ask     func(Question) (string, bool)
	mustAsk bool

	// target is the command, or the group at which routing stopped.
	target *node
	// spec is that of noCommand unless target is a command with a sound definition.
	spec *spec
	// refusal, if not nil, is why the call must not run. Observers still see it.
	refusal error

	// values is the input, not yet converted, and problems what was wrong in reading it.
	values   input.Values
	problems []input.Problem
	// warnings are about input that is read as documented, but is likely a slip.
	warnings []string
	// advice is added to a refusal, for a slip that is no problem in itself.
	advice string
	output outputOptions

	receiver receiver
	// repeat returns the arguments that make this call again with some flags
	// changed. bound is the call's input after binding.
	repeat func(bound input.Values, changes ...argv.Replacement) []string
}

// receiver is how a front end takes what a command sends while it runs.
type receiver struct {
	onItem        func(shaping.Piece) error
	wantsProgress bool
	onProgress    func(ProgressUpdate)
	// onDropped, if set, is told of a result that the command has returned beside an error.
	onDropped func()
	// onOutput is nil unless the author may choose how the result is shown.
	onOutput func(outputOptions)
}

// info describes the command, and is zero if none was found.
func (r *request) info(a *App) CommandInfo {
	if !r.target.isCommand() {
		return CommandInfo{}
	}
	return a.info(r.target)
}

// outermost returns the request that came from the caller.
func (r *request) outermost() *request {
	if r.outer == nil {
		return r
	}
	return r.outer.inv.request.outermost()
}

// isWholeCall reports whether r is all that its caller has asked for, and so is neither an inner call nor a row.
func (r *request) isWholeCall() bool { return r.outer == nil && r.batch == nil }

// depth counts the calls around r.
func (r *request) depth() int {
	if r.outer == nil {
		return 0
	}
	return r.outer.inv.request.depth() + 1
}

// onlyReads reports whether r's caller expects that nothing changes.
func (r *request) onlyReads() bool { return r.spec.effect == ReadOnly || r.isCompletion }

// ownsStdout reports whether only the result may be written there.
func (r *request) ownsStdout() bool { return r.agent || r.spec.raw }

// shownToCaller returns the values that a suggested command may hold. A caller
// on the network learns nothing of the command line that started the server.
func (r *request) shownToCaller(values input.Values) input.Values {
	if !r.remote {
		return values
	}
	own := maps.Clone(values)
	maps.DeleteFunc(own, func(_ *input.Field, raw input.Raw) bool { return raw.Source <= input.FromLaunch })
	return own
}

// operatorsRequest returns a request for no command, which holds the app's global flags from the
// process's own command line, and nothing from a server's caller.
func (c *callState) operatorsRequest() *request {
	shared := c.app.sharedFlags(c.app.root)
	values := argv.Scan(c.process.Args, argv.Grammar{Shared: shared}).Values
	r := &request{target: c.app.root, spec: noCommand(), values: input.Values{}}
	r.spec.globals, _ = c.app.root.globalModels() // a call reports their faults
	r.spec.fields = fieldsOf(r.spec.globals)
	files := c.files(nil)
	files.Expand(values, r.spec.fields, c.app.flags().fromFile)
	// A key of --from-file that is unknown here may name a command's own flag.
	r.problems = slices.DeleteFunc(files.Problems, func(p input.Problem) bool { return p.Path == c.app.flags().fromFile.Key })
	maps.Copy(r.values, c.process.launch)
	for _, f := range c.app.passedOn(values, shared) {
		r.values[f] = values[f]
	}
	return r
}
