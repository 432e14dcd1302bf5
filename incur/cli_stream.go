package incur

import (
	"os"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/stdio"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/output"
)

// writesRecords reports whether items are wrapped, and a closing record follows them.
func (p *presenter) writesRecords() bool {
	return p.output.hasEnvelope() || p.output.format == output.JSONL
}

func (p *presenter) writeItem(item piece) (err error) {
	p.tap.Item(item.value)
	if p.spec.raw {
		return p.write(item.value.(output.Raw))
	}
	if p.encoder == nil {
		p.encoder = p.output.encoder(p.spec, item.table)
	}
	var text []byte
	switch data := item.data; {
	case p.hidesData():
	case p.usesOwnText():
		text, err = p.ownText(item.value)
	case p.writesRecords():
		text, err = p.itemText(jsonx.Value(envelope.AppendChunk(p.buffer[:0], data)))
	default:
		text, err = p.itemText(data)
	}
	if err != nil {
		return err
	}
	p.items++
	return p.write(text)
}

func (p *presenter) itemText(item jsonx.Value) (_ []byte, err error) {
	p.buffer, err = p.encoder.AppendItem(p.buffer[:0], item)
	return p.buffer, err
}

// closingText returns what follows a stream's last item on stdout.
func (p *presenter) closingText(r response) (text []byte, err error) {
	if p.encoder == nil {
		p.encoder = p.output.encoder(p.spec, tableLayout{})
	}
	switch {
	case p.writesRecords():
		text, err = envelope.AppendClosing(nil, r.failure(), r.meta)
	case r.err != nil:
		text, err = envelope.Append(nil, r.data, r.failure(), r.meta)
	case p.items == 0 && !p.hidesData() && p.output.format == output.Text:
		return p.encoder.Append(nil, "[]")
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return p.itemText(jsonx.Value(text))
}

// watchPipe cancels a stream whose reader leaves while it has nothing to send.
func (p *presenter) watchPipe() (stop func()) {
	file, isFile := p.process.Stdout.(*os.File)
	if !isFile || !p.spec.streams {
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
		p.cancel(closedPipe())
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}
