package openapi

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxItem bounds one item of a stream.
const maxItem = 16 << 20

// itemsOf yields the server-sent events of body, or for any other type its lines.
func itemsOf(body io.Reader, contentType string) iter.Seq2[jsonx.Value, error] {
	return func(yield func(jsonx.Value, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxItem)
		var err error
		switch {
		case spec.Essence(contentType) == spec.EventsType:
			lines.Split(new(eventLines).split)
			err = readEvents(lines, yield)
		default:
			err = readLines(lines, yield)
		}
		if errors.Is(err, bufio.ErrTooLong) {
			err = tooLarge("an item of its answer", maxItem)
		}
		if err != nil {
			yield("", err)
		}
	}
}

// jsonOrText returns text as the JSON that it is, or else as a string.
func jsonOrText(text string) jsonx.Value {
	if v, err := jsonx.Compact([]byte(text)); err == nil {
		return v
	}
	return jsonx.Quote(text)
}

func readLines(lines *bufio.Scanner, yield func(jsonx.Value, error) bool) error {
	const recordSeparator = "\x1e"           // of application/json-seq
	for lines.Scan() && lines.Err() == nil { // after an error, what is left is half a line
		line := strings.TrimSpace(strings.TrimLeft(lines.Text(), recordSeparator+"\uFEFF"))
		if line != "" && !yield(jsonOrText(line), nil) {
			return nil
		}
	}
	return lines.Err()
}

// readEvents yields each event's data, inside {"event":…,"data":…} if the event has a name.
func readEvents(lines *bufio.Scanner, yield func(jsonx.Value, error) bool) error {
	var name string
	var data strings.Builder
	for lines.Scan() {
		line := strings.TrimPrefix(lines.Text(), "\uFEFF")
		field, text, _ := strings.Cut(line, ":")
		text = strings.TrimPrefix(text, " ")
		switch payload := strings.TrimSuffix(data.String(), "\n"); {
		case field == "event":
			name = text
		case field == "data" && data.Len()+len(text) > maxItem:
			return bufio.ErrTooLong
		case field == "data":
			data.WriteString(text + "\n")
		case line != "":
		case payload == "[DONE]": // how the APIs of language models end
			return nil
		default:
			item := jsonOrText(payload)
			if name != "" && name != "message" {
				item = `{"event":` + jsonx.Quote(name) + `,"data":` + item + `}`
			}
			if data.Len() > 0 && !yield(item, nil) {
				return nil
			}
			name = ""
			data.Reset()
		}
	}
	return lines.Err()
}

// eventLines splits at CR, LF or both, without waiting to see what follows a CR.
type eventLines struct{ afterCR bool }

func (e *eventLines) split(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if e.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	length := bytes.IndexAny(data[start:], "\r\n")
	if length < 0 {
		return 0, nil, nil
	}
	e.afterCR = data[start+length] == '\r'
	return start + length + 1, data[start : start+length], nil
}
