package textview

import (
	"errors"
	"reflect"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// Marshal returns v's JSON with times, tones and Humanize types as a person
// reads them. Only this package can show it.
func Marshal(v any) (jsonx.Value, error) { return jsonx.MarshalWith(v, presenters()) }

var presenters = sync.OnceValue(func() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(enc *jsontext.Encoder, v humanizer) error {
			if embedsHumanizer(reflect.TypeOf(v).Elem()) {
				return errors.ErrUnsupported // the method speaks for one field, and would hide the others
			}
			return enc.WriteToken(jsontext.String(v.Humanize()))
		}),
		json.MarshalToFunc(func(enc *jsontext.Encoder, t time.Time) error {
			text := t.Format("2006-01-02 15:04:05 MST")
			return writeMarked(enc, text, marked(timeKind, strconv.FormatInt(t.Unix(), 10)+" "+text))
		}),
		json.MarshalToFunc(func(enc *jsontext.Encoder, v interface{ styled() Styled }) error {
			s := v.styled()
			return writeMarked(enc, s.text, Toned(jsonx.Quote(s.text), s.tone))
		}),
	)
})

// writeMarked writes plain text where a key stands, since a key is shown as it is.
func writeMarked(enc *jsontext.Encoder, plain string, value jsonx.Value) error {
	if container, length := enc.StackIndex(enc.StackDepth()); container == '{' && length%2 == 0 {
		return enc.WriteToken(jsontext.String(plain))
	}
	return enc.WriteValue([]byte(value))
}

type humanizer interface{ Humanize() string }

func embedsHumanizer(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return false
	}
	for field := range t.Fields() {
		if field.Anonymous && field.Type.Implements(reflect.TypeFor[humanizer]()) {
			return true
		}
	}
	return false
}

// Styled is text with a tone. A type that embeds it keeps that tone in a table.
// It has no exported method, which such a type would get too.
type Styled struct {
	text string
	tone term.Tone
}

// NewStyled returns text in a tone.
func NewStyled(text string, tone term.Tone) Styled { return Styled{text, tone} }

// Parts undoes [NewStyled].
func Parts(s Styled) (string, term.Tone) { return s.text, s.tone }

func (s Styled) styled() Styled { return s }
