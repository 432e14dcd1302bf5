package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

const followInterval = 100 * time.Millisecond

type event struct {
	Time    time.Time    `json:"time"`
	Action  string       `json:"action" help:"build, deploy, rollback or prune."`
	Release string       `json:"release"`
	Target  string       `json:"target,omitempty"`
	Size    output.Bytes `json:"size,omitempty" help:"Of a release that was built, in bytes."`
}

var errNoPlainLog = errors.New("events.jsonl is not a plain file")

func (s store) openLog(flag int) (*os.File, error) {
	path := s.path("events.jsonl")
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNoPlainLog
	}
	return os.OpenFile(path, flag, 0o644)
}

func (s store) log(e event) error {
	e.Time = now()
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	file, err := s.openLog(os.O_RDWR | os.O_CREATE | os.O_APPEND)
	if err != nil {
		return err
	}
	if endsInHalfALine(file) { // as after a full disk
		line = append([]byte("\n"), line...)
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

func endsInHalfALine(file *os.File) bool {
	if _, err := file.Seek(-1, io.SeekEnd); err != nil {
		return false
	}
	last, _ := io.ReadAll(file)
	return string(last) != "\n"
}

type logsArgs struct {
	Follow bool `short:"f" help:"Keep waiting for new events."`
}

func logsCommand() incur.Definition {
	return incur.Command[logsArgs, event]{
		Name: "logs", Summary: "Show what was built and deployed", Effect: incur.ReadOnly, Stream: logs,
		Examples: []incur.Example{{Summary: "See the last three deploys", Args: []string{"--where", "action=deploy", "--limit", "-3"}}},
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
		read, err := storeOf(c.Call).events(c.Call, offset, send)
		if errors.Is(err, errNoPlainLog) {
			fmt.Fprintf(c.Stderr(), "Warning: nothing is being logged, because %v.\n", err)
			return nil
		}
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
func (s store) events(c *incur.Call, offset int64, send func(event) error) (read int64, err error) {
	file, err := s.openLog(os.O_RDONLY)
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
		if err != nil {
			return read, err
		}
		var e event
		if json.Unmarshal(line, &e) != nil {
			fmt.Fprintln(c.Stderr(), "Warning: a damaged line of events.jsonl is left out.")
		} else if err := send(e); err != nil {
			return read, err
		}
		read += int64(len(line))
	}
}
