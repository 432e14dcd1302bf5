package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

const followInterval = 100 * time.Millisecond

type event struct {
	Time    time.Time `json:"time"`
	Action  string    `json:"action" help:"build, deploy, rollback or prune."`
	Release string    `json:"release"`
	Target  string    `json:"target,omitempty"`
}

func (s store) log(e event) error {
	e.Time = now()
	file, err := os.OpenFile(s.path("events.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(e), file.Close())
}

type logsArgs struct {
	Follow bool `short:"f" help:"Keep waiting for new events."`
}

func logsCommand() incur.Definition {
	return incur.Command[logsArgs, event]{
		Name: "logs", Summary: "Show what was built and deployed", Effect: incur.ReadOnly, Stream: logs,
		Text: func(v *output.View, e event) {
			target := e.Target
			if target != "" {
				target = " on " + target
			}
			v.Line("%s  %-8s  %s%s", output.Muted.Paint(e.Time.Format(time.DateTime)), output.Strong.Paint(e.Action), e.Release, target)
		},
	}
}

func logs(c *incur.Context[logsArgs], send func(event) error) error {
	for offset := int64(0); ; {
		read, err := storeOf(c.Call).events(offset, send)
		if offset += read; err != nil || !c.Args.Follow {
			return err
		}
		select {
		case <-c.Context().Done():
			return c.Context().Err()
		case <-time.After(followInterval):
		}
	}
}

// events sends the whole lines from offset on, and returns how many bytes they took.
func (s store) events(offset int64, send func(event) error) (read int64, err error) {
	file, err := os.Open(s.path("events.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // any rest is still being written
			return read, nil
		}
		var e event
		if err = errors.Join(err, json.Unmarshal(line, &e)); err != nil {
			return read, &incur.Error{Code: "BAD_STATE", Message: file.Name() + " has a damaged line: " + err.Error(), Hint: "Remove that line."}
		}
		if err := send(e); err != nil {
			return read, err
		}
		read += int64(len(line))
	}
}
