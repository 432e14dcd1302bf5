package input_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

func modelOf[A any](t *testing.T) *input.Model {
	t.Helper()
	m, err := input.Build(reflect.TypeFor[A]())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// outcome binds values, and returns the arguments as JSON or else the problems' messages.
func outcome(t *testing.T, m *input.Model, values input.Values, earlier ...input.Problem) string {
	t.Helper()
	args, problems := m.Bind(values, input.Host{})
	var messages []string
	for _, p := range slices.Concat(earlier, problems) {
		messages = append(messages, p.Message)
	}
	if messages != nil {
		return strings.Join(messages, "; ")
	}
	text, err := json.Marshal(args.Interface())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func bindJSON(t *testing.T, m *input.Model, object jsonx.Value) string {
	t.Helper()
	values := input.Values{}
	problems := values.OfferJSON(m.Fields, object)
	return outcome(t, m, values, problems...)
}

// bindWords gives words to the model's first field, as a command line does.
func bindWords(t *testing.T, m *input.Model, words ...string) string {
	t.Helper()
	return outcome(t, m, input.Values{m.Fields[0]: {Source: input.FromArgv, Words: words}})
}

type holding[T any] struct{ V T }

func TestTagsMakeTheModel(t *testing.T) {
	m := modelOf[struct {
		Target   string `arg:""`
		PageSize int    `short:"n" default:"20" env:"SIZE"`
		Color    bool   `negatable:""`
		Labels   map[string]string
	}](t)
	type summary struct{ label, key, typeName, spellings string }
	want := []summary{
		{"<target>", "target", "string", ""},
		{"--page-size", "pageSize", "integer", "--page-size -n"},
		{"--color", "color", "boolean", "--color --no-color"},
		{"--labels", "labels", "map of string", "--labels"},
	}
	var got []summary
	for _, f := range m.Fields {
		got = append(got, summary{f.Label(), f.Key, f.TypeName(), strings.Join(f.Spellings(), " ")})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestFaultyStructsAreRefused(t *testing.T) {
	for want, args := range map[string]any{
		"must be a struct": 1,
		"chan":             holding[chan int]{},
		"needs a number field": struct {
			V string `jsonschema:"minimum=1"`
		}{},
		"is not a count": struct {
			V string `jsonschema:"maxLength=-1"`
		}{},
		"must be an integer": struct {
			V int `default:"many"`
		}{},
	} {
		if _, err := input.Build(reflect.TypeOf(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%T: got %v, want %q", args, err, want)
		}
	}
}

func TestWordsAreConverted(t *testing.T) {
	for _, c := range []struct {
		model *input.Model
		words []string
		want  string
	}{
		{modelOf[holding[int]](t), []string{"1", "-7"}, `{"V":-7}`},
		{modelOf[holding[int]](t), []string{"1.5"}, `--v must be an integer, not "1.5"`},
		{modelOf[holding[int64]](t), []string{"9007199254740993"}, `{"V":9007199254740993}`},
		{modelOf[holding[uint8]](t), []string{"256"}, `--v must be an integer from 0 to 255, not "256"`},
		{modelOf[holding[*bool]](t), []string{"false"}, `{"V":false}`},
		{modelOf[holding[time.Duration]](t), []string{"1m30s"}, `{"V":90000000000}`},
		{modelOf[holding[[]string]](t), []string{"a,b", `c\,d`}, `{"V":["a","b","c,d"]}`},
		{modelOf[holding[[]int]](t), []string{"1,x"}, `--v[1] must be an integer, not "x"`},
		{modelOf[holding[map[string]int]](t), []string{"a=1;b=2"}, `{"V":{"a":1,"b":2}}`},
		{modelOf[holding[map[string]int]](t), []string{"a"}, `--v must be KEY=VALUE, not "a"`},
		{modelOf[holding[holding[int]]](t), []string{`{"v":3}`}, `{"V":{"V":3}}`},
		{modelOf[holding[holding[int]]](t), []string{`{"other":3}`}, `--v has the unknown key "other"`},
	} {
		if got := bindWords(t, c.model, c.words...); got != c.want {
			t.Errorf("%s %q:\ngot  %s\nwant %s", c.model.Go, c.words, got, c.want)
		}
	}
}

func TestTheGreatestSourceWins(t *testing.T) {
	m := modelOf[struct {
		V string `env:"V" default:"default"`
	}](t)
	for _, c := range []struct {
		source         input.Source
		variable, want string
	}{
		{input.FromConfig, "", "given"},
		{input.FromConfig, "variable", "variable"},
		{input.FromProfile, "variable", "variable"},
		{input.FromJSON, "variable", "given"},
		{input.FromArgv, "variable", "given"},
	} {
		values := input.Values{m.Fields[0]: {Source: c.source, Words: []string{"given"}}}
		args, problems := m.Bind(values, input.Host{Getenv: func(string) string { return c.variable }})
		if got := args.Field(0).String(); got != c.want || problems != nil {
			t.Errorf("%+v: got %q, %v", c, got, problems)
		}
	}
	if got := bindJSON(t, m, `{}`); got != `{"V":"default"}` {
		t.Errorf("with no source: got %s", got)
	}
}

type checkedRange struct {
	From int `required:""`
	To   int
}

func (r checkedRange) Validate() error {
	if r.From > r.To {
		return errors.New("the range runs backwards")
	}
	return nil
}

func TestEveryProblemIsListedBeforeValidateRuns(t *testing.T) {
	for given, want := range map[jsonx.Value]string{
		`{"from":1,"to":2}`:     `{"From":1,"To":2}`,
		`{"from":3,"to":2}`:     "the range runs backwards",
		`{"from":3,"to":[]}`:    "--to must be an integer, not an array",
		`{"to":true,"extra":1}`: `unknown key "extra"; --from is required; --to must be an integer, not a boolean`,
	} {
		if got := bindJSON(t, modelOf[checkedRange](t), given); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", given, got, want)
		}
	}
}

func TestProblemsAreBounded(t *testing.T) {
	f := modelOf[holding[[]int]](t).Fields[0]
	problems := input.Check(f, input.Raw{Words: slices.Repeat([]string{"x"}, 1000)}, input.Host{})
	if len(problems) != input.MaxProblems {
		t.Errorf("got %d problems", len(problems))
	}
}

func TestLimitsHoldAtTheirEdges(t *testing.T) {
	number, text, list, table := reflect.TypeFor[float64](), reflect.TypeFor[string](), reflect.TypeFor[[]int](), reflect.TypeFor[map[string]int]()
	for _, c := range []struct {
		goType                      reflect.Type
		limit, inside, outside, why string
	}{
		{number, "minimum=1", "1", "0.9", "at least 1"},
		{number, "maximum=1", "1", "1.1", "at most 1"},
		{number, "exclusiveMinimum=1", "1.1", "1", "above 1"},
		{number, "exclusiveMaximum=1", "0.9", "1", "below 1"},
		{number, "multipleOf=0.1", "0.3", "0.35", "a multiple of 0.1"},
		{text, "minLength=2", "ab", "é", "at least 2 characters"},
		{text, "maxLength=1", "é", "ab", "at most 1 character"},
		{text, "pattern=^a", "ab", "ba", "matching ^a"},
		{text, "enum=a,enum=b", "b", "c", "one of a, b"},
		{list, "minItems=2", "1,2", "1", "at least 2 items"},
		{list, "maxItems=2", "1,2", "1,2,3", "at most 2 items"},
		{list, "uniqueItems", "1,2", "1,2,1", "without repeats"},
		{list, "maximum=2", "1,2", "1,3", "at most 2"},
		{table, "minProperties=2", "a=1;b=2", "a=1", "at least 2 keys"},
		{table, "maxProperties=1", "a=1", "a=1;b=2", "at most 1 key"},
	} {
		field := reflect.StructField{Name: "V", Type: c.goType, Tag: reflect.StructTag(`jsonschema:"` + c.limit + `"`)}
		m, err := input.Build(reflect.StructOf([]reflect.StructField{field}))
		if err != nil {
			t.Fatal(err)
		}
		if got := bindWords(t, m, c.inside); !json.Valid([]byte(got)) {
			t.Errorf("%s refuses %s: %s", c.limit, c.inside, got)
		}
		if got := bindWords(t, m, c.outside); !strings.Contains(got, "must be "+c.why) {
			t.Errorf("%s with %s: got %s, want %q", c.limit, c.outside, got, c.why)
		}
	}
}
