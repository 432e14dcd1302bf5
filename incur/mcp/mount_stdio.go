package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/child"
)

// startProgram starts a server on stdio. Its token is passed by name, because it may be a stored one.
func (s *session) startProgram(env incur.Env) (_ sdk.Transport, err error) {
	variables := env.Environ()
	if s.token != "" {
		variables = append(slices.Clip(variables), s.opts.TokenVariable+"="+s.token)
	}
	cmd := child.Command(env.Get("PATH"), s.opts.Command[0], s.opts.Command[1:]...)
	child.Inherit(cmd, env.Dir(), slices.Concat(variables, s.opts.Env))
	cmd.Stderr = &s.complaint
	if s.process, err = child.StartServer(cmd); err != nil {
		return nil, err
	}
	messages, writer := io.Pipe()
	go func() { writer.CloseWithError(s.passMessages(writer)) }()
	return &sdk.IOTransport{Reader: messages, Writer: s.process.Stdin, MaxLineLength: maxMountedMessage}, nil
}

// passMessages copies the messages on the server's stdout to out, and keeps any
// other line with its stderr. The SDK would end the session at such a line.
func (s *session) passMessages(out io.Writer) error {
	lines := bufio.NewScanner(s.process.Stdout)
	lines.Buffer(nil, maxMountedMessage)
	var indented []byte // This holds the lines since one that was a lone brace.
	for lines.Scan() {
		line := lines.Bytes()
		if string(line) == "{" || len(indented) > 0 && len(indented) < maxMountedMessage {
			indented = append(append(indented, line...), '\n')
		}
		text := line
		if string(line) == "}" {
			text, indented = indented, nil
		}
		message := messageIn(text)
		switch {
		case message != "":
			indented = nil
			s.transcript.keep([]byte(message))
			if _, err := io.WriteString(out, string(message)+"\n"); err != nil {
				return err
			}
		case bytes.HasPrefix(line, []byte(`{"jsonrpc"`)): // A call would wait for it for ever.
			return errors.New("it sent a message that is not valid JSON")
		default:
			fmt.Fprintf(&s.complaint, "%s\n", line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it sent a message over the limit of %d MiB", maxMountedMessage>>20)
	}
	return lines.Err()
}

// messageIn returns the JSON-RPC message or batch that text is, or else "". An answer may also follow words that had no line end.
func messageIn(text []byte) jsonx.Value {
	if whole, err := jsonx.Compact(text); err == nil {
		first := whole
		for first = range whole.Items() {
			break
		}
		if first.Get("jsonrpc") != "" || first.Get("id") != "" && first.Get("result") != "" {
			return whole
		}
	} else if start := bytes.IndexByte(text, '{'); start > 0 {
		if rest, _ := jsonx.Compact(text[start:]); rest.Get("jsonrpc") != "" && isAnswer(rest) {
			return rest
		}
	}
	return ""
}

func isAnswer(v jsonx.Value) bool {
	return v.Get("id") != "" && cmp.Or(v.Get("result"), v.Get("error")) != ""
}
