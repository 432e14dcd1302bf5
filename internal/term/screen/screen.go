// Package screen shares one stderr between messages, prompts and live progress.
package screen

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/term"
)

// Escape sequences.
const (
	HideCursor = "\x1b[?25l"
	ShowCursor = "\x1b[?25h"
	EraseBelow = "\r\x1b[J"
)

const frameInterval = 80 * time.Millisecond

// Screen keeps running tasks drawn below whatever is written to it. It is
// safe for concurrent use.
type Screen struct {
	out  io.Writer
	info func() term.Info

	mu      sync.Mutex
	tasks   []*Task
	frame   int
	drawn   bool
	midLine bool // the last write left the cursor inside a line
	paused  int
	holding bool // a prompt is open, so writes wait in held
	held    []byte
	stop    chan struct{}
	closed  bool
	ticker  sync.WaitGroup

	promptTurn sync.Mutex
}

// New returns a screen on out, which it inspects only when it first has to.
func New(out io.Writer, getenv func(string) string) *Screen {
	return &Screen{out: out, info: sync.OnceValue(func() term.Info { return term.Inspect(out, getenv) })}
}

// Info describes the screen's stream.
func (s *Screen) Info() term.Info { return s.info() }

// Write writes p above the tasks.
func (s *Screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.draw()
	return s.write(p)
}

func (s *Screen) write(p []byte) (int, error) {
	if s.holding || len(p) == 0 {
		s.held = append(s.held, p...)
		return len(p), nil
	}
	s.erase()
	s.midLine = p[len(p)-1] != '\n'
	return s.out.Write(p)
}

// Pause takes the tasks off the screen until resume is called, so that
// something else may write to the same terminal.
func (s *Screen) Pause() (resume func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused++
	s.erase()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.paused--
		s.draw()
	}
}

// Lend gives ask the terminal to itself. Other prompts wait their turn, and
// what is written meanwhile appears afterwards.
func (s *Screen) Lend(ask func(out io.Writer)) {
	s.promptTurn.Lock()
	defer s.promptTurn.Unlock()
	defer s.Pause()()
	s.hold(true)
	defer s.hold(false)
	ask(s.out)
}

func (s *Screen) hold(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.held
	s.holding, s.held = on, nil
	_, _ = s.write(held)
}

// Close stops the drawing and leaves the cursor visible.
func (s *Screen) Close() {
	s.mu.Lock()
	if s.stop != nil && !s.closed {
		close(s.stop)
	}
	s.closed = true
	s.erase()
	s.mu.Unlock()
	s.ticker.Wait()
}

func (s *Screen) animate() {
	if s.stop != nil || s.closed || !s.info().Redraw {
		return
	}
	s.stop = make(chan struct{})
	s.ticker.Go(func() {
		ticks := time.NewTicker(frameInterval)
		defer ticks.Stop()
		for {
			select {
			case <-s.stop:
				return
			case <-ticks.C:
				s.mu.Lock()
				s.frame++
				s.draw()
				s.mu.Unlock()
			}
		}
	})
}

func (s *Screen) erase() {
	if s.drawn {
		s.drawn = false
		_, _ = io.WriteString(s.out, EraseBelow+ShowCursor)
	}
}

// draw leaves the cursor above the tasks, so that a stray print overwrites
// them instead of being erased with them.
func (s *Screen) draw() {
	if len(s.tasks) == 0 || s.paused > 0 || s.midLine || s.closed || !s.info().Redraw {
		return
	}
	info, tasks := s.info(), s.tasks
	if columns, rows := term.Size(s.out); columns > 0 && rows > 1 {
		info.Width, tasks = columns, tasks[:min(len(tasks), rows-1)]
	}
	var frame strings.Builder
	frame.WriteString(HideCursor + "\r")
	for _, task := range tasks {
		frame.WriteString(task.line(s.frame, info) + "\x1b[K\n")
	}
	fmt.Fprintf(&frame, "\x1b[J\x1b[%dA", len(tasks))
	s.drawn = true
	_, _ = io.WriteString(s.out, frame.String())
}

// Start shows a spinner, or a bar when total is above zero.
func (s *Screen) Start(label string, total int64) *Task {
	task := &Task{screen: s, label: label, total: total}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, task)
	s.animate()
	s.draw()
	return task
}

// Task is one line of progress.
type Task struct {
	screen         *Screen
	label          string
	current, total int64
}

// Update changes what the next frame shows.
func (t *Task) Update(label string, current int64) {
	t.screen.mu.Lock()
	defer t.screen.mu.Unlock()
	t.label, t.current = label, current
}

// End replaces the task with a line that stays: a success, or the failure given.
func (t *Task) End(failure string) {
	s := t.screen
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = slices.DeleteFunc(s.tasks, func(other *Task) bool { return other == t })
	line := s.info().Paint(term.Good, "✓") + " " + term.SafeLine(t.label)
	if failure != "" {
		line = s.info().Paint(term.Bad, "✗") + " " + term.SafeLine(t.label+": "+failure)
	}
	_, _ = s.write([]byte(line + "\n"))
	s.draw()
}

// line is one column short of the width, because a full line would wrap.
func (t *Task) line(frame int, info term.Info) string {
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	lead, room := info.Paint(term.Accent, string(spinner[frame%len(spinner)]))+" ", info.Width-3
	if t.total <= 0 {
		return lead + term.Truncate(term.SafeLine(t.label), room)
	}
	share := min(max(float64(t.current)/float64(t.total), 0), 1)
	cells := min(24, room/3)
	filled := int(share * float64(max(cells, 0)))
	bar := info.Paint(term.Accent, strings.Repeat("█", filled)) + info.Paint(term.Muted, strings.Repeat("░", max(cells-filled, 0)))
	return fmt.Sprintf("%s%s %3d%% %s", lead, bar, int(share*100), term.Truncate(term.SafeLine(t.label), room-cells-6))
}
