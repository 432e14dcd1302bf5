package jsonx

import (
	stdjson "encoding/json"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Unmarshal reads what [Marshal] has written. A number in an interface keeps its digits.
func Unmarshal(text []byte, into any) error {
	return json.Unmarshal(text, into, dataOptions, json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFunc(func(text []byte, d *time.Duration) (err error) {
			if Value(text).Kind() != String { // as encoding/json writes it
				return stdjson.Unmarshal(text, d)
			}
			*d, err = time.ParseDuration(Value(text).Text())
			return err
		}),
		json.UnmarshalFunc(func(text []byte, n *stdjson.Number) error { return stdjson.Unmarshal(text, n) }),
		json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *any) error {
			if dec.PeekKind() != '0' {
				return errors.ErrUnsupported // which leaves it to the usual rules
			}
			number, err := dec.ReadValue()
			*v = stdjson.Number(number)
			return err
		}),
	)))
}
