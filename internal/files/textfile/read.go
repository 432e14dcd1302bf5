package textfile

import (
	"context"
	"io"
	"os"

	"github.com/incurgo/incur-go/internal/files/busy"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Read returns the content of a file of up to [jsonx.MaxBytes]. It gives up
// when ctx ends, since opening or reading a named pipe can wait for ever.
func Read(ctx context.Context, path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		return read(ctx, path)
	}
	type content struct {
		text []byte
		err  error
	}
	done := make(chan content, 1)
	go func() {
		text, err := read(ctx, path)
		done <- content{text, err}
	}()
	select {
	case c := <-done:
		return c.text, c.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func read(ctx context.Context, path string) ([]byte, error) {
	file, err := busy.Get(os.Open, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	return ReadAll(file)
}

// ReadAll reads r to its end, and refuses more than [jsonx.MaxBytes].
func ReadAll(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, jsonx.MaxBytes+1))
	if len(text) > jsonx.MaxBytes {
		return nil, jsonx.ErrTooLarge
	}
	return text, err
}
