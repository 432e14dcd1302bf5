package incur

import (
	"os"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/term/stdio"
	"github.com/incurgo/incur-go/output"
)

// streamWriter is what writing a stream keeps from item to item.
type streamWriter struct {
	encoder *render.Encoder
	buffer  []byte
}

// writesRecords reports whether items are wrapped, and a closing record follows them.
func (c *cli) writesRecords() bool { return c.view.hasEnvelope() || c.view.format == output.JSONL }

func (c *cli) writeItem(item any) error {
	if c.tap != nil {
		c.tap.Item(item)
	}
	if c.isRaw() {
		return c.write(item.(output.Raw))
	}
	data, err := c.view.encode(item)
	var text []byte
	switch {
	case err != nil || c.hidesData():
	case c.usesOwnText():
		text, err = c.ownText(item)
	case c.writesRecords():
		text, err = c.itemText(`{"type":"chunk","data":` + data + `}`)
	default:
		text, err = c.itemText(data)
	}
	if err != nil {
		return err
	}
	return c.write(text)
}

func (c *cli) itemText(item jsonx.Value) (_ []byte, err error) {
	if c.stream.encoder == nil {
		c.stream.encoder = c.view.encoder(c.spec)
	}
	c.stream.buffer, err = c.stream.encoder.AppendItem(c.stream.buffer[:0], item)
	return c.stream.buffer, err
}

// closingText returns what follows a stream's last item on stdout.
func (c *cli) closingText(a answer) ([]byte, error) {
	switch {
	case c.writesRecords() && a.err == nil:
		return c.itemText(jsonx.Value(a.envelope(`{"type":"done",`)))
	case c.writesRecords():
		return c.itemText(jsonx.Value(a.envelope(`{"type":"error",`)))
	case a.err != nil:
		return c.itemText(jsonx.Value(a.envelope(`{`)))
	case c.sent.Load() == 0 && !c.hidesData() && c.view.format == output.Text:
		return c.view.encoder(nil).Append(nil, "[]")
	}
	return nil, nil
}

// watchPipe cancels a stream whose reader leaves while it has nothing to send.
func (c *cli) watchPipe() (stop func()) {
	file, isFile := c.process.Stdout.(*os.File)
	if !isFile || !c.spec.streams {
		return func() {}
	}
	const interval = 100 * time.Millisecond
	var watcher sync.WaitGroup
	stopped := make(chan struct{})
	watcher.Go(func() {
		for !stdio.ReaderGone(file) {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
			}
		}
		c.cancel(closedPipe())
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}
