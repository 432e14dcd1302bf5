package screen

import (
	"slices"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/term"
)

// after returns a task that has reached each of counts, one every step, and the time of the last.
func after(state State, step time.Duration, counts ...int64) (*Task, time.Time) {
	task, now := &Task{state: state}, time.Unix(0, 0)
	for _, count := range counts {
		now, task.state.Current = now.Add(step), count
		task.pace.note(now, count)
	}
	return task, now
}

func TestALineShowsWhatIsKnown(t *testing.T) {
	upload := State{Label: "Uploading", Total: 30e6, InBytes: true}
	for _, tc := range []struct {
		state  State
		step   time.Duration
		counts []int64
		width  int
		want   string
	}{
		{upload, time.Second, []int64{0, 4e6, 8e6}, 80, "⠋ ███░░░░░░░░░░  26% Uploading  8.0 MB of 30.0 MB  4.0 MB/s  6s left"},
		{upload, time.Second, []int64{0, 4e6, 8e6}, 50, "⠋ ██░░░░░░  26% Uploading  8.0 MB of 30.0 MB"},
		{upload, time.Millisecond, []int64{0, 4e6}, 80, "⠋ █░░░░░░░░░░░░  13% Uploading  4.0 MB of 30.0 MB"},
		// What was done before a resumed transfer, or before a fresh start, is no part of the rate.
		{upload, time.Second, []int64{20e6, 21e6}, 80, "⠋ █████████░░░░  70% Uploading  21.0 MB of 30.0 MB  1.0 MB/s  10s left"},
		{upload, time.Second, []int64{0, 20e6, 0, 1e6}, 80, "⠋ ░░░░░░░░░░░░░   3% Uploading  1.0 MB of 30.0 MB  1.0 MB/s  30s left"},
		{State{Label: "Reading", InBytes: true}, time.Second, []int64{0, 2000}, 80, "⠋ Reading  2.0 kB  2.0 kB/s"},
		{State{Label: "Building", Total: 10}, time.Minute, []int64{0, 1, 2, 3, 4}, 80, "⠋ █████░░░░░░░░  40% Building  4 of 10  6m01s left"},
		{State{Label: "Waiting"}, time.Second, []int64{0, 0}, 80, "⠋ Waiting"},
	} {
		task, now := after(tc.state, tc.step, tc.counts...)
		if got := task.line(0, now, term.Info{Width: tc.width}); got != tc.want {
			t.Errorf("\n got: %s\nwant: %s", got, tc.want)
		}
		for width := 14; width < 150; width++ {
			if line := task.line(0, now, term.Info{Width: width, Color: true}); term.Width(line) >= width {
				t.Errorf("%q would wrap at %d", line, width)
			}
		}
	}
}

func TestTasksThatDoNotFitAreCounted(t *testing.T) {
	tasks := slices.Repeat([]*Task{{state: State{Label: "a"}}}, 5)
	got := frameLines(tasks, 0, 3, time.Now(), term.Info{Width: 80})
	if want := []string{"⠋ a", "⠋ a", "… and 3 more running"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := frameLines(tasks, 0, 5, time.Now(), term.Info{Width: 80}); got[4] != "⠋ a" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyFinishedWorkEndsWithATick(t *testing.T) {
	for want, state := range map[string]State{
		"✓ a":                    {Label: "a", Current: 3, Total: 3},
		"✓ b":                    {Label: "b"},
		"! c: stopped at 2 of 3": {Label: "c", Current: 2, Total: 3},
		"! e: stopped at 30.0 MB of 30.0 MB, 1 B short": {Label: "e", Current: 30e6 - 1, Total: 30e6, InBytes: true},
		"! d: stopped at 0 B of 30.0 kB":                {Label: "d", Total: 30e3, InBytes: true},
	} {
		if got := (&Task{state: state}).lastLine("", term.Info{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
