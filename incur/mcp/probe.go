package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/output"
)

// probe starts this tool's server as a client would, and lists its tools.
type probe struct {
	call    *incur.Call
	program string
	timeout time.Duration
}

type listedTools struct {
	protocol string
	tools    []*sdk.Tool
	load     loadReport
}

// loadKey, in the "_meta" of a request for the list of tools, asks a local server for a loadReport in its place.
const loadKey = "incur/load"

// loadReport says what came of loading every command, which a list of tools does not show.
type loadReport struct {
	// Tools counts those behind progressive discovery too.
	Tools    int               `json:"tools"`
	Failures []*output.Failure `json:"failures"`
}

func (v *service) loadReport(ctx context.Context) loadReport {
	var report loadReport
	for _, err := range v.loadTools(ctx) {
		report.Failures = append(report.Failures, incur.AsError(err).Failure())
	}
	report.Tools = len(v.tools(ctx))
	return report
}

func (r loadReport) String() string {
	var messages []string
	for _, failure := range r.Failures {
		messages = append(messages, failure.Message)
	}
	return strings.Join(messages, "; ")
}

func (p probe) run(env, args []string) (listedTools, error) {
	ctx, cancel := context.WithTimeout(p.call.Context(), p.timeout)
	defer cancel()
	cmd := exec.Command(p.program, append([]string{mcpFlag, lockFlag}, args...)...) // it sets no flag, so it needs no warning about them
	child.Inherit(cmd, p.call.Env.Dir(), slices.Concat(env, []string{"INCUR_AGENT=1"}))
	cmd.Stderr = p.call.Stderr()
	listed, err := listTools(ctx, cmd)
	switch {
	case err == nil:
		return listed, nil
	case p.call.Context().Err() != nil:
		return listed, p.call.Context().Err()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("no answer in %s", p.timeout)
	}
	return listed, &incur.Error{
		Code: codeUnhealthy, Message: fmt.Sprintf("%s %s did not list its tools: %v", p.program, mcpFlag, err), Cause: err,
		Hint: "Its stderr, if it wrote any, is above. It must print nothing on stdout before App.Main.",
	}
}

func listTools(ctx context.Context, cmd *exec.Cmd) (listedTools, error) {
	server, err := child.StartServer(cmd)
	if err != nil {
		return listedTools{}, err
	}
	defer server.Stop()
	// Unlike a mount, this fails at a stray line, as many clients do.
	transport := &sdk.IOTransport{Reader: server.Stdout, Writer: server.Stdin, MaxLineLength: maxMountedMessage}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "mcp-doctor", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return listedTools{}, err
	}
	defer session.Close()
	tools, err := listAllTools(ctx, session)
	if err != nil {
		return listedTools{}, err
	}
	listed := listedTools{session.InitializeResult().ProtocolVersion, tools, loadReport{Tools: len(tools)}} // An older build gives no report.
	reported, err := session.ListTools(ctx, &sdk.ListToolsParams{Meta: sdk.Meta{loadKey: true}})
	if err != nil {
		return listedTools{}, err
	}
	text, _ := jsonx.Marshal(reported.Meta) // it came as JSON
	err = jsonx.Unmarshal([]byte(cmp.Or(text.Get(loadKey), "{}")), &listed.load)
	return listed, err
}

// refusedByClients warns of the names and keys that popular clients do not take from the entry server.
func (l listedTools) refusedByClients(server string) []string {
	const longestWithServer, longestKey = 60, 64
	var warnings []string
	for _, t := range l.tools {
		if len(server)+len(t.Name) > longestWithServer {
			warnings = append(warnings, fmt.Sprintf("Cursor drops the tool %s, whose name is over %d characters with the server's; shorten it with mcp.Options.Rename", t.Name, longestWithServer))
		}
		schema, _ := jsonx.Marshal(t.InputSchema) // it came as JSON
		for key := range schema.Get("properties").Members() {
			if key == "" || len(key) > longestKey || strings.Trim(key, toolNameCharacters+".") != "" {
				warnings = append(warnings, fmt.Sprintf("Claude refuses every request because %s has the key %q; use up to %d ASCII letters, digits, _, . and -", t.Name, key, longestKey))
			}
		}
	}
	return warnings
}
