package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

// The tasks that are timed.
const (
	result      = "start to result"
	topHelp     = "`--help`"
	commandHelp = "`COMMAND --help`"
	completion  = "one completion"
)

// trial is one command line, and what was measured of it.
type trial struct {
	tool
	task  string
	args  []string
	check func(stdout string) error

	wall, cpu []float64 // in milliseconds
	peak      float64   // in bytes; 0 if unknown
}

func (t *trial) line() []string { return slices.Concat(t.argv, t.args) }

// plan returns the trials, having seen each give the right answer.
func plan(w *rig.Workspace, tools []tool) ([]*trial, error) {
	var trials []*trial
	for _, t := range tools {
		trials = append(trials, t.trials()...)
		if t.commands == 0 {
			continue
		}
		bad := w.Command(slices.Concat(t.argv, []string{commandAt(0).Name, "nowhere"})...)
		if _, err := rig.Output(bad); err == nil {
			return nil, fmt.Errorf("%s accepted a value outside its enum", bad)
		}
	}
	return trials, verify(w, trials)
}

// verify sees each trial give the right answer.
func verify(w *rig.Workspace, trials []*trial) error {
	for _, t := range trials {
		cmd := w.Command(t.line()...)
		stdout, err := rig.Output(cmd)
		if err != nil {
			return err
		}
		if err := t.check(stdout); err != nil {
			return fmt.Errorf("%s: %w in:\n%s", cmd, err, stdout)
		}
	}
	return nil
}

func (t tool) trials() []*trial {
	if t.commands == 0 {
		return []*trial{{tool: t, task: result, check: holds()}}
	}
	name := commandAt(t.commands / 2).Name
	trials := []*trial{{
		tool: t, task: result, args: []string{name, "staging", "--replicas", "3", "-f", "--tag", "a", "--tag", "b"},
		check: answers(map[string]any{
			"command": name, "target": "staging", "region": "eu-west", "replicas": 3.0, "force": true, "tags": []any{"a", "b"},
		}),
	}}
	if t.commands != large {
		return trials
	}
	var listing []string
	for _, c := range outlineOf(t.commands, false).Commands {
		listing = append(listing, c.Name, c.Summary)
	}
	trials = append(trials,
		&trial{tool: t, task: topHelp, args: []string{"--help"}, check: holds(listing...)},
		&trial{tool: t, task: commandHelp, args: []string{name, "--help"}, check: holds(name, "--region", "eu-west", "--replicas", "--force", "--tag")},
	)
	requests := map[string][]string{ours: {"__complete", "fish", name, "st"}, cobra: {"__complete", name, "st"}}
	if args, ok := requests[t.framework]; ok {
		trials = append(trials, &trial{tool: t, task: completion, args: args, check: holds("staging\n")})
	}
	return trials
}

func holds(parts ...string) func(string) error {
	return func(stdout string) error {
		for _, part := range parts {
			if !strings.Contains(stdout, part) {
				return fmt.Errorf("%q is missing", part)
			}
		}
		return nil
	}
}

// answers accepts want as JSON, bare or as the data of an envelope.
func answers(want map[string]any) func(string) error {
	return func(stdout string) error {
		var got map[string]any
		if err := json.Unmarshal([]byte(stdout), &got); err != nil {
			return err
		}
		if !reflect.DeepEqual(got, want) && !reflect.DeepEqual(got, map[string]any{"ok": true, "data": want}) {
			return fmt.Errorf("want %v", want)
		}
		return nil
	}
}
