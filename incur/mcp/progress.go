package mcp

import (
	"encoding/json"
	"math"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
)

// A call sends up to progressBurst notifications at once, and then one each progressInterval.
const (
	progressInterval = 100 * time.Millisecond
	progressBurst    = 10
)

// reporter turns a call's bars, spinners and items into the protocol's single
// number, which must grow with every notification.
type reporter struct {
	notify func(*sdk.ProgressNotificationParams)

	mu       sync.Mutex
	running  map[int]incur.ProgressUpdate
	finished float64 // the units of ended bars, and the items
	label    string
	items    []string // not yet notified
	last     *sdk.ProgressNotificationParams
	paidTill time.Time   // when the burst will be whole again
	timer    *time.Timer // set while news is held back
}

func newReporter(notify func(*sdk.ProgressNotificationParams)) *reporter {
	return &reporter{notify: notify, running: map[int]incur.ProgressUpdate{}, paidTill: time.Now()}
}

func (r *reporter) update(u incur.ProgressUpdate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running[u.ID], r.label = u, u.Label
	if u.Done {
		delete(r.running, u.ID)
		r.finished += float64(max(u.Current, 0))
	}
	r.schedule()
}

func (r *reporter) item(item json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.items = append(r.items, string(item))
	r.finished++
	r.schedule()
}

func (r *reporter) schedule() {
	if r.timer != nil {
		return
	}
	if wait := time.Until(r.paidTill) - (progressBurst-1)*progressInterval; wait > 0 {
		r.timer = time.AfterFunc(wait, r.release)
		return
	}
	r.send()
}

// release sends what is held back. After the call's last update, nothing follows it.
func (r *reporter) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		r.timer.Stop()
		r.timer = nil
		r.send()
	}
}

func (r *reporter) send() {
	p := r.state()
	if r.last != nil && p.Progress <= r.last.Progress {
		if p.Message == r.last.Message && len(r.items) == 0 {
			return
		}
		const nudge = 1.0 / 1024 // carries a new label when no work was counted
		p.Progress = max(r.last.Progress+nudge, math.Nextafter(r.last.Progress, math.Inf(1)))
	}
	if p.Total < p.Progress {
		p.Total = 0
	}
	if now := time.Now(); r.paidTill.Before(now) {
		r.paidTill = now
	}
	r.last, r.items, r.paidTill = p, nil, r.paidTill.Add(progressInterval)
	r.notify(p)
}

// state adds up the work so far. It has a total only if every running bar has.
func (r *reporter) state() *sdk.ProgressNotificationParams {
	p := &sdk.ProgressNotificationParams{Progress: r.finished, Total: r.finished, Message: r.label}
	known := len(r.running) > 0
	for _, u := range r.running {
		p.Progress += float64(max(u.Current, 0))
		p.Total += float64(u.Total)
		known = known && u.Total > 0
	}
	if !known {
		p.Total = 0
	}
	if len(r.items) > 0 {
		p.Message = strings.Join(r.items, "\n")
	}
	return p
}
