package mcp

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/tracing"
	"github.com/incurgo/incur-go/internal/query/view"
)

// mountedTool is a server's tool as a command.
type mountedTool struct {
	*mount
	remoteTool
	usesEnvelope bool
}

func (m *mount) command(name string, remote remoteTool, usesEnvelope bool) incur.Dynamic {
	t := mountedTool{m, remote, usesEnvelope}
	d := incur.Dynamic{
		Name: name, Effect: t.effect(), Idempotent: t.Annotations.IdempotentHint,
		Input: t.InputSchema, Output: t.OutputSchema, Run: t.run, Text: showMounted,
	}
	d.Summary, d.Description = splitDescription(t.Description)
	if title := cmp.Or(t.Title, t.Annotations.Title); title != "" {
		d.Summary, d.Annotations = cmp.Or(d.Summary, title), append(d.Annotations, Title(title))
	}
	if open := t.Annotations.OpenWorldHint; open != nil {
		d.Annotations = append(d.Annotations, OpenWorld(*open))
	}
	if t.OutputSchema == nil {
		d.Annotations = append(d.Annotations, showsContentKey.Annotate(true))
	}
	if m.TokenVariable != "" {
		d.Secrets = map[string]string{m.TokenVariable: "The MCP server's token."}
	}
	if usesEnvelope {
		input, _ := jsonx.Compact(t.InputSchema)
		declared, _ := jsonx.Compact(t.OutputSchema)
		properties := input.Get("properties")
		d.DryRun = properties.Get("dryRun") != ""
		data := declared.Get("properties").Get("data")
		if isRowsSchema(properties.Get(view.EachKey)) {
			properties, data = properties.Without(view.EachKey), withoutRows(data)
		}
		d.Input = json.RawMessage(input.With("properties", properties.Without("yes").Without("dryRun").Without(view.Key)))
		d.Output = json.RawMessage(data)
	}
	return d
}

func (t mountedTool) effect() incur.Effect {
	if effect, overruled := t.Effects[t.Name]; overruled {
		return effect
	}
	switch destructive := t.Annotations.DestructiveHint; {
	case t.Annotations.ReadOnlyHint:
		return incur.ReadOnly
	case destructive == nil && t.usesEnvelope, destructive != nil && !*destructive: // ours say so of each destructive tool
		return incur.Writes
	}
	return incur.Destructive
}

// splitDescription takes the first sentence or line as the summary.
func splitDescription(text string) (summary, rest string) {
	text = strings.TrimSpace(text)
	summary, _, _ = strings.Cut(text, "\n")
	summary, _, _ = strings.Cut(summary, ". ")
	return strings.TrimRight(summary, ". \r"), strings.TrimLeft(text[len(summary):], ". \r\n")
}

func (t mountedTool) run(c *incur.Context[json.RawMessage]) (json.RawMessage, error) {
	ctx, who := c.Context(), t.credentialOf(c.Call, c.Env)
	if t.URL != "" {
		client, err := httpclient.Adapt(c.Call, t.Client)
		if err != nil {
			return nil, err
		}
		ctx = withClient(ctx, who.sentBy(client))
	}
	s, release, err := t.server.hold(ctx, c.Env, who)
	if err != nil {
		return nil, err
	}
	if c.Transport == "cli" { // a server's calls share the session, and its state, until exit
		defer release()
	}
	if now, _ := findTool(s.tools.Tools, t.Name); (mountedTool{t.mount, now, s.tools.UsesEnvelope}).effect() != t.effect() && now.Name != "" {
		return nil, &incur.Error{
			Code: CodeToolFailed, Message: "the server now gives " + t.Name + " another effect, so nothing was run", Hint: "Run it again, or restart the server that offers it.",
		}
	}
	params := t.params(c)
	stopProgress := s.showProgress(c.Call, params)
	result, err := s.CallTool(ctx, params)
	stopProgress(err == nil && !result.IsError)
	switch {
	case err == nil:
		return t.read(c.Call, result)
	case c.Context().Err() != nil:
		return nil, c.Context().Err()
	case refusalIn(err) != nil:
		return nil, s.refused(refusalIn(err))
	}
	s.isOver.Store(s.process != nil || errors.Is(err, sdk.ErrSessionMissing) || s.isOver.Load())
	return nil, s.unreachable("gave no answer", err, t.effect() == incur.ReadOnly || t.Annotations.IdempotentHint)
}

func (t mountedTool) params(c *incur.Context[json.RawMessage]) *sdk.CallToolParams {
	arguments := jsonx.Value(c.Args)
	switch {
	case !t.usesEnvelope:
	case c.DryRun:
		arguments = arguments.With("dryRun", "true")
	case t.Annotations.DestructiveHint != nil: // it has been confirmed here, unless the author has overruled that
		arguments = arguments.With("yes", "true")
	}
	params := &sdk.CallToolParams{Name: t.Name, Arguments: json.RawMessage(arguments), Meta: sdk.Meta{}}
	for name, value := range tracing.From(c.Context()) {
		params.Meta[name] = value
	}
	return params
}

// showProgress asks for the call's progress, and shows it as a bar or spinner until stop is called.
func (s *session) showProgress(c *incur.Call, params *sdk.CallToolParams) (stop func(succeeded bool)) {
	const steps = 1000 // the protocol's numbers need not be whole
	var mu sync.Mutex
	var bar *incur.Progress
	var size int64
	token, stopped := rand.Text(), false
	params.SetProgressToken(token)
	s.progress.Store(token, func(p *sdk.ProgressNotificationParams) {
		mu.Lock()
		defer mu.Unlock()
		done, total := int64(p.Progress), int64(p.Total)
		if p.Total != math.Trunc(p.Total) || p.Total == 1 {
			done, total = int64(p.Progress/p.Total*steps), steps
		}
		if stopped {
			return
		}
		if bar == nil {
			bar, size = c.Progress(cmp.Or(p.Message, c.Command), total), total
		} else if p.Message != "" {
			bar.SetLabel(p.Message)
		}
		bar.Set(done)
	})
	return func(succeeded bool) {
		mu.Lock()
		defer mu.Unlock()
		if succeeded && size > 0 { // A server need not report its last step.
			bar.Set(size)
		}
		stopped = true
		s.progress.Delete(token)
	}
}
