package openapi

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/term"
)

const stdinName = "-"

// smallFile is the size up to which a file is read at once. The size that it states may be false, as in /proc and /sys.
const smallFile = 1 << 20

// chunk is a piece of a body: text, or the content of the file at path.
type chunk struct {
	text []byte
	path string
	// size is negative if it is not known.
	size int64
	// isPipe marks stdin, and any other file that can be read only once.
	isPipe bool
}

func textChunk(text string) chunk { return chunk{text: []byte(text), size: int64(len(text))} }

// fileChunk checks that the file called name, which v gives, can be read.
func fileChunk(env incur.Env, v value, name string) (chunk, error) {
	if name == stdinName {
		return chunk{path: stdinName, size: -1, isPipe: true}, nil
	}
	path := env.Path(name)
	info, err := os.Stat(path)
	switch {
	case name == os.DevNull:
		return chunk{}, nil
	case err != nil:
		return chunk{}, refuse(v, "cannot be read: "+err.Error())
	case info.IsDir():
		return chunk{}, refuse(v, "must be a file, but "+path+" is a directory")
	case !info.Mode().IsRegular():
		return chunk{path: path, size: -1, isPipe: true}, nil
	case info.Size() > smallFile:
		return chunk{path: path, size: info.Size()}, nil
	}
	content, err := readStart(path, smallFile+1)
	switch {
	case err != nil:
		return chunk{}, refuse(v, "cannot be read: "+err.Error())
	case len(content) > smallFile:
		return chunk{path: path, size: -1}, nil
	}
	return chunk{text: content, size: int64(len(content))}, nil
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// length is negative if it is not known.
func (b *body) length() (total int64) {
	for _, c := range b.chunks {
		if c.size < 0 {
			return -1
		}
		total += c.size
	}
	return total
}

// open returns the body from its start.
func (b *body) open(c *incur.Call) (io.ReadCloser, error) {
	var content openBody
	readers := make([]io.Reader, len(b.chunks))
	for i, part := range b.chunks {
		var err error
		switch {
		case part.path == "":
			readers[i] = bytes.NewReader(part.text)
		case part.isPipe:
			readers[i], err = content.openPipe(c, part.path)
		default:
			readers[i], err = content.openFile(c, part.path)
		}
		if err != nil {
			_ = content.Close()
			return nil, err
		}
	}
	content.Reader = withProgress(c, "Uploading", b.length(), io.MultiReader(readers...))
	return &content, nil
}

// openedPipes holds the paths of the pipes that a call has opened, in any of its attempts.
var openedPipes = incur.Once(func(*incur.Call) (*sync.Map, error) { return new(sync.Map), nil })

// endRetries makes a failure final once a named pipe is spent. [incur.Call.Repeatable] knows only of stdin.
func endRetries(c *incur.Call, next incur.Next) (any, error) {
	result, err := next(c)
	opened, _ := openedPipes(c)
	for path := range opened.Range {
		if e := incur.AsError(err); e != nil && e.Retryable && path != stdinName {
			e.Retryable, e.Hint = false, "The upload came from a pipe, which can be read only once. Feed it again, or upload a file."
			return result, e
		}
	}
	return result, err
}

type openBody struct {
	io.Reader
	files []*os.File
}

// openFile gives up when the call ends, since a named pipe does not open until it has a writer.
func (b *openBody) openFile(c *incur.Call, path string) (io.Reader, error) {
	var file *os.File
	opened := make(chan error)
	go func() {
		var err error
		file, err = os.Open(path)
		select {
		case opened <- err:
		case <-c.Context().Done():
			_ = file.Close()
		}
	}()
	select {
	case <-c.Context().Done():
		return nil, c.Context().Err()
	case err := <-opened:
		if err != nil {
			return nil, &incur.Error{Code: incur.CodeValidation, Cause: err}
		}
	}
	b.files = append(b.files, file)
	return file, nil
}

// openPipe refuses a pipe that is spent or empty, which would replace the service's file with nothing.
func (b *openBody) openPipe(c *incur.Call, path string) (_ io.Reader, err error) {
	name, source := "stdin", c.Stdin()
	if path != stdinName {
		name = path
	}
	opened, _ := openedPipes(c)
	if _, isSpent := opened.LoadOrStore(path, true); isSpent {
		return nil, &incur.Error{Code: incur.CodeValidation, Message: name + " can be read only once, so it cannot be sent again", Hint: "Upload a file."}
	}
	if path != stdinName {
		if source, err = b.openFile(c, path); err != nil {
			return nil, err
		}
	}
	content := bufio.NewReader(term.Interruptible(c.Context(), source))
	if _, err = content.Peek(1); errors.Is(err, io.EOF) {
		return nil, &incur.Error{
			Code: incur.CodeValidation, Message: name + " is empty, so nothing was sent",
			Hint: "Check what feeds it, and that --input-json does not read it too. To send no bytes, name an empty file.",
		}
	}
	return content, err
}

func (b *openBody) Close() error {
	for _, file := range b.files {
		_ = file.Close() // it was only read
	}
	return nil
}

// withProgress shows a bar for a transfer that is long enough to need one.
func withProgress(c *incur.Call, label string, size int64, r io.Reader) io.Reader {
	const large = 4 << 20
	if size < large {
		return r
	}
	return io.TeeReader(r, c.Progress(label, size))
}
