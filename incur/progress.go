package incur

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/term/screen"
)

// ProgressUpdate is the state of one [Progress], as a transport receives it.
type ProgressUpdate struct {
	// ID tells apart the progresses of one call. It counts from 1.
	ID    int
	Label string
	// Total is 0 when it is unknown.
	Current, Total int64
	// Done marks the last update, and Failed a last update after an error.
	Done, Failed bool
}

// Progress is a step of work. A person sees it on stderr, a transport may pass
// it on, and an agent on the command line sees nothing. It is safe for concurrent use.
type Progress struct {
	inv   *invocation
	shown bool // to a person, as task
	task  *screen.Task

	mu      sync.Mutex
	state   ProgressUpdate
	inBytes bool
}

// Progress starts a bar that fills as Add reaches total, or a spinner when
// total is 0. One that is still running when the command returns ends as the
// command did.
func (c *Call) Progress(label string, total int64) *Progress {
	inv := c.inv
	p := &Progress{inv: inv, shown: !c.Agent && !inv.request.output.quiet, state: ProgressUpdate{Label: inv.redactor.Text(label), Total: max(total, 0)}}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		p.task = inv.screen.Start(p.onScreen())
	}
	p.state.ID = inv.progress.add(p)
	inv.delivery.notify(p.state)
	return p
}

// Add counts n more units as done.
func (p *Progress) Add(n int64) { p.update(func() { p.state.Current += n }) }

// Set says that n units are done, for work that reports its own position.
func (p *Progress) Set(n int64) { p.update(func() { p.state.Current = n }) }

// InBytes shows the units as sizes, as in "8.0 MB of 30.0 MB". It returns p.
func (p *Progress) InBytes() *Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inBytes = true
	if p.shown {
		p.task.Update(p.onScreen())
	}
	return p
}

// Write counts data as done, in bytes, so that io.TeeReader or io.MultiWriter can move the bar. It never fails.
func (p *Progress) Write(data []byte) (int, error) {
	p.update(func() { p.state.Current, p.inBytes = p.state.Current+int64(len(data)), true })
	return len(data), nil
}

// SetLabel changes the text beside the bar or spinner.
func (p *Progress) SetLabel(label string) {
	p.update(func() { p.state.Label = p.inv.redactor.Text(label) })
}

// End leaves a line that shows the failure err, or success, or where a bar that
// has not reached its total stopped. Later calls do nothing.
func (p *Progress) End(err error) {
	p.update(func() {
		failure := ""
		if e := AsError(err); e != nil {
			failure = p.inv.redactor.Text(e.fullMessage())
		}
		p.state.Done, p.state.Failed = true, failure != ""
		if p.shown {
			headline, _, _ := strings.Cut(strings.TrimSpace(failure), "\n")
			p.task.End(strings.TrimSuffix(headline, ":"))
		}
		p.inv.progress.remove(p)
	})
}

func (p *Progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state.Done {
		return
	}
	change()
	if p.shown {
		p.task.Update(p.onScreen())
	}
	p.inv.delivery.notify(p.state)
}

func (p *Progress) onScreen() screen.State {
	return screen.State{Label: p.state.Label, Current: p.state.Current, Total: p.state.Total, InBytes: p.inBytes}
}

// progressList holds those of a call's progresses that are running.
type progressList struct {
	mu      sync.Mutex
	running []runningProgress
	// count is shared with inner calls, so that no two progresses have one ID.
	count *atomic.Int64
}

type runningProgress struct {
	progress *Progress
	id       int
}

// add returns p's ID.
func (l *progressList) add(p *Progress) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := int(l.count.Add(1))
	l.running = append(l.running, runningProgress{p, id})
	return id
}

func (l *progressList) remove(p *Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running = slices.DeleteFunc(l.running, func(other runningProgress) bool { return other.progress == p })
}

// started returns how many have been started.
func (l *progressList) started() int { return int(l.count.Load()) }

// endAfter ends all but the first skip that were started.
func (l *progressList) endAfter(skip int, err error) {
	l.mu.Lock()
	running := slices.Clone(l.running)
	l.mu.Unlock()
	for _, p := range running {
		if p.id > skip {
			p.progress.End(err)
		}
	}
}
