package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
)

// record runs work on a fake clock, and returns its notifications if they keep growing.
func record(t *testing.T, work func(*reporter)) (sent []sdk.ProgressNotificationParams) {
	synctest.Test(t, func(*testing.T) {
		r := newReporter(func(p *sdk.ProgressNotificationParams) { sent = append(sent, *p) })
		work(r)
		r.release()
	})
	for i, p := range sent {
		if i > 0 && p.Progress <= sent[i-1].Progress || p.Total != 0 && p.Total < p.Progress {
			t.Fatalf("notification %d is wrong in %v", i, sent)
		}
	}
	return sent
}

func TestProgressIsThrottled(t *testing.T) {
	sent := record(t, func(r *reporter) {
		for n := range int64(1000) {
			r.update(incur.ProgressUpdate{ID: 1, Current: n + 1, Total: 1000})
			time.Sleep(time.Millisecond)
		}
	})
	if last := sent[len(sent)-1]; len(sent) < 19 || len(sent) > 21 || last.Progress != 1000 || last.Total != 1000 {
		t.Errorf("a second's work sent %v", sent)
	}
}

func TestProgressGrowsAcrossBars(t *testing.T) {
	var got []string
	for _, p := range record(t, func(r *reporter) {
		for _, u := range []incur.ProgressUpdate{
			{ID: 1, Label: "a", Current: 5, Total: 10},
			{ID: 1, Label: "a", Current: 2, Total: 10},
			{ID: 1, Label: "a", Current: 10, Total: 10, Done: true},
			{ID: 2, Label: "b", Total: 4},
			{ID: 3, Label: "c"},
			{ID: 2, Label: "b", Current: 1, Total: 4},
		} {
			r.update(u)
		}
	}) {
		got = append(got, fmt.Sprintf("%s %.0f/%.0f", p.Message, p.Progress, p.Total))
	}
	if want := []string{"a 5/10", "a 10/0", "b 10/14", "c 10/0", "b 11/0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeldItemsArriveWhileTheStreamWaits(t *testing.T) {
	var want, got []string
	sent := record(t, func(r *reporter) {
		for n := range 50 {
			want = append(want, fmt.Sprint(n))
			r.item(json.RawMessage(want[n]))
		}
		time.Sleep(progressInterval)
		synctest.Wait()
		if len(r.items) > 0 {
			t.Errorf("%d items are still held", len(r.items))
		}
	})
	for _, p := range sent {
		got = append(got, strings.Split(p.Message, "\n")...)
	}
	if !slices.Equal(got, want) || len(sent) != progressBurst+1 {
		t.Errorf("%d notifications held %q", len(sent), got)
	}
}
