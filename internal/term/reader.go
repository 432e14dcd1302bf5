package term

import (
	"context"
	"io"
	"os"
	"time"
)

const pollInterval = 50 * time.Millisecond

// Interruptible returns a reader that gives up with ctx's error when ctx
// ends. It waits for input rather than reading in a goroutine, so nothing is
// left behind to swallow the next keystroke.
func Interruptible(ctx context.Context, r io.Reader) io.Reader {
	return interruptible{ctx, r}
}

type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	file, isFile := i.r.(*os.File)
	for {
		if err := i.ctx.Err(); err != nil {
			return 0, err
		}
		if !isFile || Readable(file, pollInterval) {
			return i.r.Read(p)
		}
	}
}
