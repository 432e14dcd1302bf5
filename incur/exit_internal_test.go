package incur

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestCleanUpsAtExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, ran, stuck := New("tool", Options{}), make(chan string, 4), make(chan bool)
		defer close(stuck)
		app.OnExit(func(context.Context) error { ran <- "stuck"; <-stuck; return nil })
		app.OnExit(func(context.Context) error { ran <- "failed"; return errors.New("the collector is gone") })
		app.OnExit(func(context.Context) error { ran <- "panicked"; panic("oh no") })
		var stderr strings.Builder
		app.cleanUp(Process{Stderr: &stderr}.withDefaults())
		if order := <-ran + " " + <-ran + " " + <-ran; order != "panicked failed stuck" {
			t.Errorf("the order was %s", order)
		}
		e2e.Contains(t, stderr.String(), "oh no", "a clean-up failed: the collector is gone", "did not finish in 5s")
	})
}
