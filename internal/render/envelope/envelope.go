// Package envelope writes and describes the JSON that every transport answers
// with: the envelope, and the records of a stream.
package envelope

import (
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// The types of a stream's records.
const (
	chunkType = "chunk"
	doneType  = "done"
	errorType = "error"
)

// JSON is text that is known to be valid and compact. It is copied, not read again.
type JSON interface{ ~string | ~[]byte }

// Append adds an envelope to dst, as [output.Envelope] would be encoded. It is
// a success if failure is nil, and has no data if data is empty.
func Append[D JSON](dst []byte, data D, failure *output.Failure, meta output.Meta) ([]byte, error) {
	const roomForTheRest = 64
	dst = slices.Grow(dst, len(data)+roomForTheRest)
	return appendMembers(append(dst, '{'), data, failure, meta)
}

// AppendChunk adds the record of one item of a stream to dst.
func AppendChunk[D JSON](dst []byte, item D) []byte {
	dst = append(dst, `{"type":"`+chunkType+`","data":`...)
	return append(append(dst, item...), '}')
}

// AppendClosing adds a stream's last record to dst.
func AppendClosing(dst []byte, failure *output.Failure, meta output.Meta) ([]byte, error) {
	recordType := doneType
	if failure != nil {
		recordType = errorType
	}
	return appendMembers(append(dst, `{"type":"`+recordType+`",`...), "", failure, meta)
}

func appendMembers[D JSON](dst []byte, data D, failure *output.Failure, meta output.Meta) ([]byte, error) {
	if failure == nil {
		dst = append(dst, `"ok":true`...)
	} else {
		dst = append(dst, `"ok":false`...)
	}
	if len(data) > 0 {
		dst = append(append(dst, `,"data":`...), data...)
	}
	return appendErrorAndMeta(dst, failure, meta)
}

func appendErrorAndMeta(dst []byte, failure *output.Failure, meta output.Meta) ([]byte, error) {
	if failure != nil {
		text, err := jsonx.Marshal(failure)
		if err != nil {
			return nil, err
		}
		dst = append(append(dst, `,"error":`...), text...)
	}
	if !reflect.ValueOf(&meta).Elem().IsZero() {
		text, err := jsonx.Marshal(meta)
		if err != nil {
			return nil, err
		}
		dst = append(append(dst, `,"meta":`...), text...)
	}
	return append(dst, '}'), nil
}
