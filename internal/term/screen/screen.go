// Package screen shares one stderr between messages, prompts and live progress.
package screen

import (
	"fmt"
	"io"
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
			case now := <-ticks.C:
				s.mu.Lock()
				s.frame++
				for _, task := range s.tasks {
					task.pace.note(now, task.state.Current)
				}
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
	info, height := s.info(), len(s.tasks)
	if columns, rows := term.Size(s.out); columns > 0 && rows > 1 {
		info.Width, height = columns, rows-1
	}
	lines := frameLines(s.tasks, s.frame, height, time.Now(), info)
	var frame strings.Builder
	frame.WriteString(HideCursor + "\r")
	for _, line := range lines {
		frame.WriteString(line + "\x1b[K\n")
	}
	fmt.Fprintf(&frame, "\x1b[J\x1b[%dA", len(lines))
	s.drawn = true
	_, _ = io.WriteString(s.out, frame.String())
}
