package incur

import (
	"slices"
	"sync"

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
	inv  *invocation
	task *screen.Task // nil for an agent

	mu    sync.Mutex
	state ProgressUpdate
}

// Progress starts a bar that fills as Add reaches total, or a spinner when
// total is 0. One that is still running when the command returns ends as the
// command did.
func (c *Call) Progress(label string, total int64) *Progress {
	inv := c.inv
	p := &Progress{inv: inv, state: ProgressUpdate{Label: inv.redact(label), Total: max(total, 0)}}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !c.Agent {
		p.task = inv.screen.Start(p.state.Label, total)
	}
	inv.mu.Lock()
	inv.progressCount++
	p.state.ID, inv.running = inv.progressCount, append(inv.running, p)
	inv.mu.Unlock()
	inv.notify(p.state)
	return p
}

// Add counts n more units as done.
func (p *Progress) Add(n int64) { p.update(func() { p.state.Current += n }) }

// SetLabel changes the text beside the bar or spinner.
func (p *Progress) SetLabel(label string) { p.update(func() { p.state.Label = p.inv.redact(label) }) }

// End leaves a line that shows success, or the failure err. Later calls do nothing.
func (p *Progress) End(err error) {
	p.update(func() {
		failure := ""
		if e := AsError(err); e != nil {
			failure = p.inv.redact(e.Message)
		}
		p.state.Done, p.state.Failed = true, failure != ""
		if p.task != nil {
			p.task.End(failure)
		}
		p.inv.mu.Lock()
		defer p.inv.mu.Unlock()
		p.inv.running = slices.DeleteFunc(p.inv.running, func(other *Progress) bool { return other == p })
	})
}

func (p *Progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state.Done {
		return
	}
	change()
	if p.task != nil {
		p.task.Update(p.state.Label, p.state.Current)
	}
	p.inv.notify(p.state)
}

func (inv *invocation) notify(update ProgressUpdate) {
	if inv.onProgress == nil {
		return
	}
	inv.delivery.Lock()
	defer inv.delivery.Unlock()
	if !inv.over {
		inv.onProgress(update)
	}
}

// endProgress ends the progresses begun after the first skip.
func (inv *invocation) endProgress(skip int, err error) {
	inv.mu.Lock()
	running := slices.Clone(inv.running)
	inv.mu.Unlock()
	for _, p := range running {
		if p.state.ID > skip {
			p.End(err)
		}
	}
}
