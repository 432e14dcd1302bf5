package envelope_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/output"
)

func TestAppendWritesWhatTheStructEncodesTo(t *testing.T) {
	failure := &output.Failure{Code: "X", Message: "<m>", Details: map[string]any{"n": 1}}
	for name, e := range map[string]output.Envelope{
		"a success":           {OK: true, Data: json.RawMessage(`[1]`)},
		"no data":             {OK: true},
		"a failure":           {Error: failure},
		"a failure with data": {Data: json.RawMessage(`[1]`), Error: failure, Meta: output.Meta{NextOffset: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := envelope.Append(nil, e.Data, e.Error, e.Meta)
			if want, _ := jsonx.Marshal(e); err != nil || string(got) != string(want) {
				t.Errorf("got %s (%v), want %s", got, err, want)
			}
		})
	}
}

func TestTheSchemasNameEveryMember(t *testing.T) {
	neverOverHTTP := map[string][]string{"Meta": {"command", "duration", "paging"}, "Suggestion": {"tool", "arguments"}}
	for name, goType := range map[string]reflect.Type{
		"Error": reflect.TypeFor[output.Failure](), "FieldError": reflect.TypeFor[output.FieldError](),
		"Meta": reflect.TypeFor[output.Meta](), "Suggestion": reflect.TypeFor[output.Suggestion](),
	} {
		t.Run(name, func(t *testing.T) {
			properties := envelope.Components("offset").Get(name).Get("properties")
			for field := range goType.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if properties.Get(key) == "" && !slices.Contains(neverOverHTTP[name], key) {
					t.Errorf("%q is missing", key)
				}
			}
		})
	}
}
