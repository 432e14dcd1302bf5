package gotype

import (
	"encoding/json"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	invopop "github.com/invopop/jsonschema"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/incurgo/incur-go/internal/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonx"
)

type (
	tree struct {
		Kids   []tree `json:"kids"`
		Parent *tree  `json:"parent"`
	}
	nest       []nest
	box[T any] struct{ V T }
	named      struct{ Name string }
	left       struct{ Tie, Deep, Won int }
	right      struct {
		Tie    int
		Tagged string `json:"Won"`
	}
	Word      string
	embedding struct {
		left
		*right
		Word
		Deep bool
	}
	octet     byte
	byPointer struct{ N int }
	ownJSON   struct{ C chan int }
	ownSchema struct{ Root tree }
	panicking struct{}
	aliased   struct{}
	extended  int
)

func (*byPointer) MarshalText() ([]byte, error)     { return []byte("text"), nil }
func (ownJSON) MarshalJSON() ([]byte, error)        { return []byte("[1]"), nil }
func (panicking) JSONSchema() *invopop.Schema       { panic("broken") }
func (aliased) JSONSchemaAlias() any                { return map[string]int{} }
func (extended) JSONSchemaExtend(s *invopop.Schema) { s.Enum = []any{0, 1} }

func (ownSchema) JSONSchema() *invopop.Schema {
	return invopop.Reflect(struct {
		Root struct {
			Kids   []tree `json:"kids"`
			Parent any    `json:"parent"`
		}
	}{})
}

func mustOutput(t *testing.T, v any) jsonx.Value {
	t.Helper()
	s, err := Output(reflect.TypeOf(v))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func validate(t *testing.T, schema, v jsonx.Value) error {
	t.Helper()
	decode := func(v jsonx.Value) any {
		doc, err := validator.UnmarshalJSON(strings.NewReader(string(v)))
		if err != nil {
			t.Fatal(err)
		}
		return doc
	}
	c := validator.NewCompiler()
	if err := c.AddResource("mem:schema", decode(schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := c.Compile("mem:schema")
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	return compiled.Validate(decode(v))
}

// Each value, and its type's zero value, must satisfy the schema.
func TestSchemasAdmitRealOutput(t *testing.T) {
	for _, c := range []struct {
		v    any
		want string
	}{
		{struct{}{}, "{}"},
		{&named{}, "{Name: string}|null"},
		{[]*int{nil, new(1)}, "(integer|null)[]"},
		{map[int]*string{-1: nil}, "{[key]: string|null}"},
		{map[netip.Addr]any{netip.IPv6Loopback(): 1}, "object"},
		{box[any]{1}, "{V: any}"},
		{box[*json.RawMessage]{new(json.RawMessage("[]"))}, "{V: any}"},
		{box[box[uintptr]]{}, "{V: {V: integer}}"},
		{ownJSON{}, "any"},
		{tree{Kids: []tree{{Parent: &tree{}}}}, "{kids: object[], parent: object|null}"},
		{nest{{{}}}, "any[][]"},
		{time.Second, "string"},
		{new(time.Unix(0, 0)), "string|null"},
		{netip.IPv6Loopback(), "string"},
		{net.IPv6loopback, "string"},
		{slog.LevelWarn, "string"},
		{json.Number("1.5"), "number"},
		{big.NewInt(7), "integer|null"},
		{box[big.Int]{*big.NewInt(7)}, "{V: integer}"},
		{[]byte("a"), "string"},
		{[]octet{1}, "string"},
		{[2]byte{}, "integer[]"},
		{box[byPointer]{}, "{V: string}"},
		{[]byPointer{{}}, "string[]"},
		{map[string]byPointer{"a": {}}, "{[key]: string}"},
		{&box[byPointer]{}, "{V: string}|null"},
		{embedding{right: &right{}}, "{Won?: string, Word: string, Deep: boolean}"},
		{ownSchema{}, "{Root: {kids: {kids: object[], parent: object}[], parent: any}}"},
		{aliased{}, "{[key]: integer}"},
		{new(extended(1)), "0|1|null"},
		{struct {
			A int           `json:"a,string"`
			B *bool         `json:"b,string"`
			C []int         `json:"c,string"` //nolint:staticcheck // the option must be ignored here
			D time.Duration `json:"d,string"`
			E json.Number   `json:"e,string"`
		}{B: new(true), C: []int{1}, E: "1"}, "{a: string, b: string|null, c: integer[], d: string, e: number}"},
		{struct {
			A *int     `json:"a,omitempty"`
			B **int    `json:"b c,omitzero"`
			C chan int `json:"-"`
			D int      `json:"-,"` //nolint:staticcheck // the key "-" is meant
			e func()
		}{B: new(*int), e: func() {}}, `{a?: integer, "b c"?: integer|null, -: integer}`},
		{struct {
			A *string `jsonschema:"enum=x,enum=y,nullable"`
			B *any    `jsonschema:"oneof_type=string;integer"`
		}{}, `{A: "x"|"y"|null, B: string|integer|null}`},
		{struct {
			A    named          `json:",embed"`
			Rest map[string]int `json:",embed"`
		}{Rest: map[string]int{"more": 1}}, "{Name: string}"},
		{box[url.URL]{}, ""},
	} {
		schema := mustOutput(t, c.v)
		if got := jsonschema.Summary(schema); c.want != "" && got != c.want {
			t.Errorf("%T:\ngot  %s\nwant %s", c.v, got, c.want)
		}
		for _, banned := range []string{`"$`, "true", jsonschema.NullMark} {
			if strings.Contains(string(schema), banned) {
				t.Errorf("%T: %s in %s", c.v, banned, schema)
			}
		}
		for _, v := range []any{c.v, reflect.Zero(reflect.TypeOf(c.v)).Interface()} {
			data, err := jsonx.Marshal(v)
			if err == nil {
				err = validate(t, schema, data)
			}
			if err != nil {
				t.Errorf("%T: %s against %s: %v", v, data, schema, err)
			}
		}
	}
}

func TestTagsAndStrictness(t *testing.T) {
	schema := mustOutput(t, struct {
		ID   int      `json:"id" help:"A <b> & c." jsonschema:"minimum=1"`
		Tags []string `json:"tags,omitempty" help:"Loses." jsonschema:"description=Wins.,enum=a"`
		Any  any      `json:"any,omitzero" help:"Free."`
	}{})
	const want = `{"type":"object","properties":{"id":{"type":"integer","minimum":1,"description":"A <b> & c."},` +
		`"tags":{"type":"array","items":{"type":"string","enum":["a"]},"description":"Wins."},` +
		`"any":{"description":"Free."}},"additionalProperties":false,"required":["id"]}`
	if schema != want {
		t.Errorf("got  %s\nwant %s", schema, want)
	}
	for _, bad := range []jsonx.Value{`null`, `{}`, `{"id":0}`, `{"id":1,"x":1}`, `{"id":1,"tags":null}`} {
		if validate(t, schema, bad) == nil {
			t.Errorf("%s is admitted", bad)
		}
	}
}

func TestSameNamedTypesStayApart(t *testing.T) {
	type outer = named
	type named struct{ Inner outer }
	if got, want := jsonschema.Summary(mustOutput(t, named{})), "{Inner: {Name: string}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInliningIsBounded(t *testing.T) {
	wide := reflect.TypeFor[named]()
	for range 11 {
		pointer := reflect.PointerTo(wide)
		wide = reflect.StructOf([]reflect.StructField{{Name: "A", Type: pointer}, {Name: "B", Type: pointer}})
	}
	schema, err := Output(wide)
	if n := strings.Count(string(schema), `"properties"`); err != nil || n != maxStructs {
		t.Errorf("%d structs inlined, %v", n, err)
	}
}

func TestErrors(t *testing.T) {
	for want, v := range map[string]any{
		".V.V: JSON cannot encode a chan int":           box[[]box[chan int]]{},
		".V: JSON cannot encode a func()":               box[map[string]*func()]{},
		"JSON cannot encode a complex128":               1i,
		".V: JSON cannot encode a map key of type bool": box[map[bool]int]{},
		"cannot describe gotype.panicking: broken":      panicking{},
	} {
		if _, err := Output(reflect.TypeOf(v)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
