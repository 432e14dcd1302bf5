package cobracli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/text/names"
)

// CodeFailed is the error of an offered command that exits with another code than 0, or prints what cannot be returned.
const CodeFailed = "COMMAND_FAILED"

const maxOutput = 64 << 20

// printed is the result of a command that does not print JSON.
type printed struct {
	Output string `json:"output"`
	// Base64 stands in for an Output that is no text.
	Base64 []byte `json:"base64,omitempty"`
	Stderr string `json:"stderr,omitempty"`
}

const printedSchema = `{"type":"object","properties":{"output":{"type":"string"},"base64":{"type":"string"},"stderr":{"type":"string"}}}`

// run uses a child process, because old code keeps state in globals and calls os.Exit.
func (c *command) run(call *incur.Context[json.RawMessage]) (json.RawMessage, error) {
	words, err := c.words(jsonx.Value(call.Args), c.sharedValues(call.Call))
	if err != nil {
		return nil, err
	}
	program, err := c.program()
	if err != nil {
		return nil, err
	}
	var stdout, stderr limitedBuffer
	cmd := child.Command(call.Env.Get("PATH"), program[0], slices.Concat(program[1:], words)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Env = slices.Clone(call.Process().Env)
	if c.opts.Observe { // The observers hear of this call already.
		cmd.Env = append(cmd.Env, child.ObservedMark)
	}
	if profile := incur.SettingsOf(call.Call).Profile; profile != "" && c.opts.Profiles == nil { // The child checks that profile's allow list.
		cmd.Env = append(cmd.Env, names.Variable(c.app.Name()+"_PROFILE")+"="+profile)
	}
	err = call.Exec(cmd)
	result := printed{Output: string(stdout.text), Stderr: string(stderr.text)}
	if !utf8.Valid(stdout.text) {
		result.Output, result.Base64 = "", stdout.text
	}
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	_, printsJSON := c.opts.JSON[c.name]
	switch {
	case stdout.isFull || stderr.isFull:
		return nil, &incur.Error{Code: CodeFailed, Message: fmt.Sprintf("%s printed more than the limit of %d MiB", c.name, maxOutput>>20), Hint: "Run it on the command line."}
	case hasExited && call.Context().Err() == nil:
		return nil, c.failure(exit, result)
	case err != nil:
		return nil, err
	case printsJSON:
		return c.readJSON(stdout.text)
	}
	data, err := jsonx.Marshal(result)
	return json.RawMessage(data), err
}

func (c *command) program() ([]string, error) {
	if len(c.opts.Program) > 0 {
		return c.opts.Program, nil
	}
	self, err := os.Executable()
	if strings.HasSuffix(strings.TrimSuffix(self, ".exe"), ".test") { // which would run the tests again
		err = errors.New("a test cannot start itself as the tool; set cobracli.Options.Program")
	}
	return []string{self}, err
}

// failure takes its message from stderr, without the usage that cobra adds.
func (c *command) failure(exit *exec.ExitError, result printed) error {
	said, _, _ := strings.Cut("\n"+result.Stderr, "\nUsage:")
	var last child.Tail
	_, _ = io.WriteString(&last, said) // It cannot fail.
	said = strings.TrimPrefix(last.Lines(), "Error: ")
	e := &incur.Error{
		Code: CodeFailed, Message: cmp.Or(said, c.name+": "+exit.Error()), ExitCode: exit.ExitCode(), Cause: exit,
		Details: map[string]any{"exitCode": exit.ExitCode()},
	}
	if result.Output != "" {
		e.Details["output"] = result.Output
	}
	return e
}

// readJSON returns several values, such as one on each line, as a list.
func (c *command) readJSON(text []byte) (json.RawMessage, error) {
	var values []json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF) && len(values) == 1:
			return values[0], nil
		case errors.Is(err, io.EOF):
			list, err := jsonx.Marshal(values)
			return json.RawMessage(list), err
		case err != nil:
			return nil, &incur.Error{Code: CodeFailed, Message: c.name + " has run, but did not print JSON: " + err.Error(), Details: map[string]any{"output": string(text)}}
		}
		values = append(values, value)
	}
}

// limitedBuffer fails past maxOutput, which closes the child's pipe.
type limitedBuffer struct {
	text   []byte
	isFull bool
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.isFull = len(b.text)+len(p) > maxOutput; b.isFull {
		return 0, io.ErrShortWrite
	}
	b.text = append(b.text, p...)
	return len(p), nil
}
