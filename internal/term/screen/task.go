package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// State is how far a task has come.
type State struct {
	Label string
	// Total is 0 when it is unknown.
	Current, Total int64
	InBytes        bool
}

// Task is one line of progress.
type Task struct {
	screen *Screen
	state  State
	pace   pace
}

// Start shows a spinner, or a bar when there is a total.
func (s *Screen) Start(state State) *Task {
	task := &Task{screen: s, state: state}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, task)
	s.animate()
	s.draw()
	return task
}

// Update changes what the next frame shows.
func (t *Task) Update(state State) {
	t.screen.mu.Lock()
	defer t.screen.mu.Unlock()
	t.state = state
}

// End replaces the task with a line that stays. failure is "" if there was none.
func (t *Task) End(failure string) {
	s := t.screen
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = slices.DeleteFunc(s.tasks, func(other *Task) bool { return other == t })
	_, _ = s.write([]byte(t.lastLine(failure, s.info()) + "\n"))
	s.draw()
}

// lastLine has a tick only for work that is complete.
func (t *Task) lastLine(failure string, info term.Info) string {
	label := term.SafeLine(t.state.Label)
	switch {
	case failure != "":
		return info.Paint(term.Bad, "✗") + " " + label + ": " + term.SafeLine(failure)
	case t.state.Current < t.state.Total:
		line := info.Paint(term.Warn, "!") + " " + label + ": stopped at " + t.amount()
		if s := t.state; s.InBytes && output.Bytes(s.Current).Humanize() == output.Bytes(s.Total).Humanize() {
			line += ", " + output.Bytes(s.Total-s.Current).Humanize() + " short"
		}
		return line
	}
	return info.Paint(term.Good, "✓") + " " + label
}

// frameLines returns at most height lines for the running tasks. The last one counts those that do not fit.
func frameLines(tasks []*Task, frame, height int, now time.Time, info term.Info) []string {
	shown := tasks
	if len(tasks) > height {
		shown = tasks[:height-1]
	}
	var lines []string
	for _, task := range shown {
		lines = append(lines, task.line(frame, now, info))
	}
	if hidden := len(tasks) - len(shown); hidden > 0 {
		lines = append(lines, info.Paint(term.Muted, term.Truncate(fmt.Sprintf("… and %d more running", hidden), info.Width-1)))
	}
	return lines
}

// line is one column short of the width, because a full line would wrap.
func (t *Task) line(frame int, now time.Time, info term.Info) string {
	const widestBar, leastLabel = 24, 16
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	line := info.Paint(term.Accent, string(spinner[frame%len(spinner)])) + " "
	if s := t.state; s.Total > 0 {
		share := min(max(float64(s.Current)/float64(s.Total), 0), 1)
		cells := max(0, min(widestBar, info.Width/6))
		filled := int(share * float64(cells))
		line += info.Paint(term.Accent, strings.Repeat("█", filled)) + info.Paint(term.Muted, strings.Repeat("░", cells-filled))
		line += fmt.Sprintf(" %3d%% ", int(share*100))
	}
	label, room := term.SafeLine(t.state.Label), info.Width-1-term.Width(line)
	figures := ""
	for _, figure := range t.figures(now) {
		if term.Width(figures+"  "+figure) <= room-min(term.Width(label), leastLabel) {
			figures += "  " + figure
		}
	}
	return line + term.Truncate(label, room-term.Width(figures)) + info.Paint(term.Muted, figures)
}

// figures returns the amount, the rate and the time left, as far as they are known.
func (t *Task) figures(now time.Time) []string {
	s := t.state
	if s.Total == 0 && s.Current == 0 {
		return nil
	}
	figures := []string{t.amount()}
	rate := t.pace.perSecond(now, s.Current)
	switch {
	case rate <= 0:
		return figures
	case s.InBytes:
		figures = append(figures, output.Bytes(rate).Humanize()+"/s")
	case rate >= 1:
		figures = append(figures, fmt.Sprintf("%.0f/s", rate))
	}
	if s.Current < s.Total {
		figures = append(figures, timeLeft(float64(s.Total-s.Current)/rate))
	}
	return figures
}

func (t *Task) amount() string {
	spell := func(n int64) string {
		if t.state.InBytes {
			return output.Bytes(n).Humanize()
		}
		return strconv.FormatInt(n, 10)
	}
	if t.state.Total == 0 {
		return spell(t.state.Current)
	}
	return spell(t.state.Current) + " of " + spell(t.state.Total)
}

func timeLeft(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	if seconds >= day {
		return "over a day left"
	}
	switch n := int(seconds) + 1; {
	case n < minute:
		return fmt.Sprintf("%ds left", n)
	case n < hour:
		return fmt.Sprintf("%dm%02ds left", n/minute, n%minute)
	default:
		return fmt.Sprintf("%dh%02dm left", n/hour, n%hour/minute)
	}
}

// pace holds the recent changes of a task's count, oldest first.
type pace []sample

type sample struct {
	at    time.Time
	count int64
}

// note records a count. It keeps the last few seconds, and for slow work the last few changes.
func (p *pace) note(now time.Time, count int64) {
	const window, leastSamples = 5 * time.Second, 3
	samples := *p
	if last := len(samples) - 1; last >= 0 && count < samples[last].count { // The work has begun again.
		samples = nil
	}
	if len(samples) == 0 || count != samples[len(samples)-1].count {
		samples = append(samples, sample{now, count})
	}
	for len(samples) > leastSamples && now.Sub(samples[1].at) > window {
		samples = samples[1:]
	}
	*p = samples
}

// perSecond returns 0 until there is enough to go by.
func (p pace) perSecond(now time.Time, count int64) float64 {
	const shortest = 500 * time.Millisecond
	if len(p) == 0 || now.Sub(p[0].at) < shortest {
		return 0
	}
	return float64(count-p[0].count) / now.Sub(p[0].at).Seconds()
}
