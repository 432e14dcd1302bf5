package openapi

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxItem bounds one item of a stream.
const maxItem = 16 << 20

var (
	errCutValue = errors.New("it ends in the middle of a JSON value")
	errCutEvent = errors.New("it ends in the middle of an event")
	errBadJSON  = errors.New("its JSON is damaged")
)

// itemReader divides a body into items.
type itemReader struct {
	lines *bufio.Scanner
	// limit bounds one item.
	limit int
	yield func(jsonx.Value, error) bool
}

// itemsOf yields the server-sent events of body. For any other type it yields the JSON
// values, and each line that is none as a string. With isText every line is a string.
func itemsOf(body io.Reader, contentType string, isText bool, limit int) iter.Seq2[jsonx.Value, error] {
	return func(yield func(jsonx.Value, error) bool) {
		r := itemReader{bufio.NewScanner(body), limit, yield}
		r.lines.Buffer(nil, limit)
		var err error
		switch {
		case spec.Essence(contentType) == spec.EventsType:
			err = r.readEvents()
		case isText:
			err = r.readText()
		default:
			err = r.readValues()
		}
		if errors.Is(err, bufio.ErrTooLong) {
			err = tooLarge("an item of its answer", limit)
		}
		if err != nil {
			yield("", err)
		}
	}
}

// nextLine reports whether there is one. After an error, what is left is half a line.
func (r itemReader) nextLine() bool { return r.lines.Scan() && r.lines.Err() == nil }

func (r itemReader) readText() error {
	for r.nextLine() {
		if !r.yield(jsonx.Quote(r.lines.Text()), nil) {
			return nil
		}
	}
	return r.lines.Err()
}

func (r itemReader) readValues() error {
	const recordSeparator = "\x1e" // of application/json-seq
	for r.nextLine() {
		line := bytes.TrimSpace(bytes.TrimLeft(r.lines.Bytes(), recordSeparator+byteOrderMark))
		if len(line) == 0 {
			continue
		}
		items, err := r.itemsFrom(line)
		for _, item := range items {
			if !r.yield(item, nil) {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	return r.lines.Err()
}

// itemsFrom returns the items that begin on a line. It reads further lines while a value is open.
func (r itemReader) itemsFrom(line []byte) (items []jsonx.Value, err error) {
	if v, err := jsonx.Compact(line); err == nil {
		return []jsonx.Value{v}, nil
	}
	asText := []jsonx.Value{jsonx.Quote(string(line))}
	if !bytes.ContainsAny(line[:1], `{["`) {
		return asText, nil
	}
	isSurelyJSON := bytes.HasPrefix(line, []byte(`{"`)) || bytes.HasPrefix(line, []byte(`[{`))
	source := &lineSource{itemReader: r, rest: line, size: len(line)}
	decoder := jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for len(source.rest) > 0 || len(bytes.TrimSpace(decoder.UnreadBuffer())) > 0 {
		text, err := decoder.ReadValue()
		syntax, isDamaged := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case err == nil:
			v, _ := jsonx.Compact(text) // The decoder has checked it.
			items = append(items, v)
		case errors.Is(err, io.EOF):
			return items, nil
		case !isDamaged:
			return items, err
		case errors.Is(err, io.ErrUnexpectedEOF):
			return items, errCutValue
		case source.size == len(line) && !isSurelyJSON: // as in "[INFO] ready"
			return asText, nil
		default:
			return items, fmt.Errorf("%w: %w", errBadJSON, syntax.Err)
		}
	}
	return items, nil
}

// lineSource hands a decoder one line at a time, so that it never waits for more than its value.
type lineSource struct {
	itemReader
	// rest is what is left of the current line, and size counts the bytes of all so far.
	rest []byte
	size int
}

func (s *lineSource) Read(p []byte) (int, error) {
	if len(s.rest) == 0 {
		if !s.nextLine() {
			return 0, cmp.Or(s.lines.Err(), io.EOF)
		}
		s.rest = append([]byte("\n"), s.lines.Bytes()...)
		if s.size += len(s.rest); s.size > s.limit {
			return 0, bufio.ErrTooLong
		}
	}
	n := copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

// event is a server-sent event, as far as it has come.
type event struct {
	name string
	data []byte
}

func (e event) payload() []byte { return bytes.TrimSuffix(e.data, []byte("\n")) }

// isEnd reports the event by which the APIs of language models end.
func (e event) isEnd() bool { return string(e.payload()) == "[DONE]" }

// item returns the event's data, inside {"event":…,"data":…} if it has a name.
func (e event) item() jsonx.Value {
	item, err := jsonx.Compact(e.payload())
	if err != nil {
		item = jsonx.Quote(string(e.payload()))
	}
	if e.name == "" || e.name == "message" {
		return item
	}
	return `{"event":` + jsonx.Quote(e.name) + `,"data":` + item + `}`
}

func (r itemReader) readEvents() error {
	var splitter eventLines
	r.lines.Split(splitter.split)
	var e event
	// stray holds the lines since the last event that are no field of one.
	var stray []byte
	hasEvents := false
	for r.nextLine() {
		line := strings.TrimPrefix(r.lines.Text(), byteOrderMark)
		field, text, _ := strings.Cut(line, ":")
		text = strings.TrimPrefix(text, " ")
		switch {
		case field == "event":
			e.name = text
		case field == "data" && len(e.data)+len(text) > r.limit:
			return bufio.ErrTooLong
		case field == "data":
			e.data = append(append(e.data, text...), '\n')
		case line != "" && (field == "" || field == "id" || field == "retry"):
		case len(stray)+len(line) > r.limit:
			return bufio.ErrTooLong
		case line != "":
			stray = append(append(stray, line...), '\n')
		case e.data == nil:
			e = event{}
		case e.isEnd(), !r.yield(e.item(), nil):
			return nil
		default:
			e, stray, hasEvents = event{}, nil, true
		}
	}
	// Some services leave out the last empty line. Only an object or a list shows that it is whole.
	last, _ := jsonx.Compact(e.payload())
	switch {
	case r.lines.Err() != nil:
		return r.lines.Err()
	case e.isEnd():
	case !last.IsScalar():
		r.yield(e.item(), nil)
	case e.data != nil || e.name != "":
		return errCutEvent
	case bytes.IndexAny(stray, "{[") == 0, !hasEvents && !splitter.endsInLine:
		// Some services write an error, or their whole answer, without the form of an event.
		r.lines = bufio.NewScanner(bytes.NewReader(stray))
		r.lines.Buffer(nil, r.limit)
		return r.readValues()
	case splitter.endsInLine:
		return errCutEvent
	}
	return nil
}

// eventLines splits at CR, LF or both, without waiting to see what follows a CR.
type eventLines struct {
	afterCR bool
	// endsInLine is set if the last line has no end.
	endsInLine bool
}

func (e *eventLines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if e.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	length := bytes.IndexAny(data[start:], "\r\n")
	switch {
	case length >= 0:
		e.afterCR = data[start+length] == '\r'
		return start + length + 1, data[start : start+length], nil
	case atEOF && len(data) > start:
		e.endsInLine = true
		return len(data), data[start:], nil
	}
	return 0, nil, nil
}
