package incur

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// Request is a call that a transport has received.
type Request struct {
	// Path names the command, as [CommandInfo.Path] does.
	Path []string
	// Input is the arguments as one JSON object, of at most 16 MiB and 128
	// levels. Its keys "yes" and "dryRun" stand for those flags. It may be empty.
	Input json.RawMessage
	// Query holds further arguments as text, under their JSON names, as a URL gives them.
	Query map[string][]string

	// Transport becomes [Call.Transport], and Header is read by [Call.Header].
	Transport string
	Header    map[string][]string
	// Local says that the caller started this process, as over stdio. Without it [Call.Remote] is true.
	Local bool
	// Process gives the variables, the directory, stderr and the commands on offer.
	Process Process

	// FilterOutput, TokenLimit and TokenOffset are the flags of those names.
	FilterOutput            string
	TokenLimit, TokenOffset int
	// Format is the one that the transport will write the envelope in, for
	// counting tokens: JSON (the default), TOON or YAML.
	Format output.Format

	// OnItem receives a stream's items; an error from it ends the call. A stream
	// is not run without it. OnProgress receives every update, however frequent.
	// The two are called one at a time, and never after Invoke has returned.
	OnItem     func(item json.RawMessage) error
	OnProgress func(ProgressUpdate)
}

// Invoke runs a command for a remote agent, through the same binder,
// middleware and confirmation as the command line. Only the commands that
// [App.Commands] lists can be invoked.
//
// The envelope is complete even for a failure, when the error is also returned.
// A stream's envelope has no data.
func (a *App) Invoke(ctx context.Context, r Request) (output.Envelope, error) {
	p := Process{Env: r.Process.Env, Dir: r.Process.Dir, Stderr: r.Process.Stderr, Offered: r.Process.Offered}
	inv := a.newInvocation(ctx, p, cmp.Or(r.Transport, "other"))
	inv.setAgent(true)
	inv.call.Remote = !r.Local
	inv.header, inv.onProgress, inv.values = r.Header, r.OnProgress, input.Values{}
	maps.Copy(inv.values, r.Process.launch)
	var result answer
	if err := inv.accept(r); err != nil {
		result = inv.conclude(nil, err)
	} else {
		result = inv.perform()
	}
	inv.finish(result)
	if result.err != nil {
		return output.Envelope{Error: result.err.Failure(), Meta: result.meta}, result.err
	}
	return output.Envelope{OK: true, Data: append(json.RawMessage(nil), result.data...), Meta: result.meta}, nil
}

// accept fills in the invocation from r.
func (inv *invocation) accept(r Request) error {
	n, err := inv.app.remoteCommand(r.Path, r.Process.Offered)
	if err != nil {
		return err
	}
	if err := inv.setCommand(n); err != nil {
		return err
	}
	if inv.spec.streams && r.OnItem == nil {
		return &Error{Code: CodeInternal, Message: inv.call.Command + " is a stream, and the request has no OnItem for its items"}
	}
	inv.view = view{format: output.JSON, filterText: r.FilterOutput, paged: r.TokenLimit != 0 || r.TokenOffset != 0, limit: r.TokenLimit, offset: r.TokenOffset}
	if r.Format == output.TOON || r.Format == output.YAML {
		inv.view.format, inv.view.wrapped = r.Format, true
	}
	if r.TokenLimit < 0 || r.TokenOffset < 0 {
		inv.problems = append(inv.problems, input.Problem{Path: "tokenLimit", Message: "the token limit and offset cannot be negative", Expected: "at least 0"})
	}
	var object jsonx.Value
	if len(bytes.TrimSpace(r.Input)) > 0 {
		if object, err = inv.offerJSON(r.Input); err != nil {
			return err
		}
	}
	inv.problems = append(inv.problems, inv.values.OfferText(inv.jsonFields(), r.Query)...)
	inv.repeat = func(changes ...argv.Replacement) []string { return inv.commandLineFor(r, object, changes) }
	inv.deliver = func(item any) error {
		data, err := inv.view.encode(item)
		if err != nil {
			return err
		}
		return r.OnItem(json.RawMessage(data))
	}
	return nil
}

// commandLineFor returns the arguments that make the call r from a shell.
func (inv *invocation) commandLineFor(r Request, object jsonx.Value, changes []argv.Replacement) []string {
	var all jsonx.Builder
	for key, member := range object.Members() {
		if _, replaced := r.Query[key]; !replaced {
			all.Set(key, member)
		}
	}
	for _, f := range inv.jsonFields() {
		if len(r.Query[f.Key]) > 0 && f.InJSON() {
			all.Set(f.Key, f.JSON(inv.values[f]))
		}
	}
	inherited := slices.DeleteFunc(inv.app.sharedFlags(inv.node), func(f *input.Field) bool { return inv.values[f].Source > input.FromLaunch })
	words := slices.Concat(inv.sharedWords(inherited, nil), inv.node.path())
	if object = all.Object(); !object.IsEmpty() {
		words = append(words, "--input-json", string(object))
	}
	if r.FilterOutput != "" {
		words = append(words, "--filter-output", r.FilterOutput)
	}
	if r.TokenLimit > 0 {
		words = append(words, "--token-limit", strconv.Itoa(r.TokenLimit))
	}
	for _, change := range changes {
		words = append(words, change.Words...)
	}
	return words
}

// remoteCommand follows path through the commands that a transport offers.
func (a *App) remoteCommand(path []string, offered func(CommandInfo) bool) (*node, error) {
	isOffered := func(n *node) bool { return n.isRemote() && (offered == nil || offered(a.info(n))) }
	isAbsent := func(n *node) bool { return !slices.ContainsFunc(n.commands(), isOffered) }
	present := func(n *node) []*node {
		if n.group == nil {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(n.children), isAbsent)
	}
	n := a.root
	for _, word := range path {
		if n.group == nil || n.byName[word] == nil || isAbsent(n.byName[word]) {
			return nil, a.notFound(n, word, present(n), isOffered)
		}
		n = n.byName[word]
	}
	if command := n.command(); command != nil && isOffered(command) {
		return command, nil
	}
	return nil, a.needsCommand(n, present(n))
}

// isRemote reports whether transports may reach the command n.
func (n *node) isRemote() bool {
	t := n.inherited()
	return !t.Hidden && !t.LocalOnly && !n.isRaw()
}
