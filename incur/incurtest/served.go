package incurtest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/internal/testkit/tap"
)

// HTTP calls a command, named in full, as a caller of the HTTP API does, with
// [Shell.Header] and from 192.0.2.1. input is a JSON object, or empty. The result's
// Stdout is the envelope. The server's own guards and options play no part.
func (s *Shell) HTTP(command, input string) Result {
	return s.invoke("http", command, input, true)
}

// MCP is [Shell.HTTP] for a tool call: over stdio, or over HTTP if [Shell.Header] has any header.
// With [Shell.Answers] the client can ask its user.
func (s *Shell) MCP(command, input string) Result {
	return s.invoke("mcp", command, input, len(s.Header) > 0)
}

// elicit answers as a person at an MCP client does, who can be asked only if the call could be made again.
func (s *Shell) elicit(q incur.Question) (answer string, answered bool) {
	if len(s.Answers) == 0 || !q.Repeatable {
		return "", false
	}
	answer, s.Answers = s.Answers[0], s.Answers[1:]
	if inFull := map[string]string{"y": "yes", "n": "no"}[answer]; slices.Contains(q.Choices, inFull) {
		answer = inFull
	}
	return answer, true
}

func (s *Shell) checkAnswersUsed(command string) {
	s.t.Helper()
	if len(s.Answers) > 0 {
		s.t.Errorf("%q asked no question for the answers %q", command, s.Answers)
	}
	s.Answers = nil
}

func (s *Shell) invoke(transport, command, input string, remote bool) Result {
	var stderr buffer
	request := incur.Request{
		Path: strings.Fields(command), Input: json.RawMessage(input), Transport: transport, Local: !remote,
		Process: s.process(&stderr), Header: map[string][]string{}, OnItem: func(json.RawMessage) error { return nil },
	}
	if transport == "mcp" && len(s.Answers) > 0 {
		request.Ask = s.elicit
		defer s.checkAnswersUsed(command)
	}
	if remote {
		request.RemoteAddr = "192.0.2.1:1234"
	}
	for name, value := range s.Header {
		request.Header[name] = []string{value}
	}
	var r recorder
	answer, _ := s.app.Invoke(tap.With(s.t.Context(), &r), request)
	text, _ := envelope.Append(nil, answer.Data, answer.Error, answer.Meta) // Invoke has encoded each part
	if r.Stdout, r.Stderr = string(text)+"\n", stderr.String(); r.Err != nil {
		r.ExitCode = r.Err.ExitCode
	}
	return r.Result
}

// Middleware returns a shell for testing mw without an app. Its one command has no
// name and no arguments, is read-only, has the annotations, and calls run.
func Middleware[O any](t testing.TB, mw incur.Middleware, run func(c *incur.Call) (O, error), annotations ...incur.Annotation) *Shell {
	app := incur.New("test", incur.Options{})
	app.Add(incur.Command[incur.None, O]{
		Effect: incur.ReadOnly, Middleware: []incur.Middleware{mw}, Annotations: annotations,
		Run: func(c *incur.Context[incur.None]) (O, error) { return run(c.Call) },
	})
	return New(t, app)
}
