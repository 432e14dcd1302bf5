package surface_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAFieldIsMissedAtAnyDepthOfReferences(t *testing.T) {
	const depth = 40
	// Each definition leads to the next, and back to the first.
	chain := func(prefix, last string) string {
		var all []string
		for i := range depth {
			all = append(all, fmt.Sprintf(`"D%d":{"type":"object","properties":{"n":{"$ref":"%sD%d"},"first":{"$ref":"%[2]sD0"}}}`, i, prefix, i+1))
		}
		return strings.Join(all, ",") + fmt.Sprintf(`,"D%d":{"type":"object","properties":{%s}}`, depth, last)
	}
	const shared, own = "#/components/schemas/", "#/$defs/"
	selfContained := func(last string) json.RawMessage {
		return json.RawMessage(`{"type":"object","properties":{"v":{"$ref":"#/$defs/D0"}},"$defs":{` + chain(own, last) + `}}`)
	}
	run := func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, nil }
	const v = `{"type":"object","properties":{"v":{"$ref":"` + shared + `D0"}}}`
	path := strings.Repeat("n.", depth) + "b"
	ofInput, ofOutput := "the field "+path+" of --v", "the output field v."+path
	for _, c := range []struct {
		name, place string
		define      func(last string) incur.Definition
	}{
		{"result", ofOutput, func(last string) incur.Definition { return posts(result(v), chain(shared, last)) }},
		{"body", ofInput, func(last string) incur.Definition { return posts(body(v), chain(shared, last)) }},
		{"parameter", ofInput, func(last string) incur.Definition {
			return posts(`"parameters":[{"name":"v","in":"query","schema":{"$ref":"`+shared+`D0"}}]`, chain(shared, last))
		}},
		{"Output", ofOutput, func(last string) incur.Definition {
			return incur.Dynamic{Name: "run", Output: selfContained(last), Run: run}
		}},
		{"Input", ofInput, func(last string) incur.Definition {
			return incur.Dynamic{Name: "run", Input: selfContained(last), Run: run}
		}},
	} {
		check(t, []change{{c.name, c.define(`"a":{},"b":{}`), c.define(`"a":{}`), "!" + c.place + " is gone", c.place + " is new"}})
	}
}

func TestMovingASchemaBehindAReferenceChangesNothing(t *testing.T) {
	const pet = `{"type":"object","nullable":true,"required":["id"],"properties":{"id":{"type":"integer","readOnly":true},"tag":{"type":"string","default":"x"}}}`
	both := func(schema string) string { return body(`{"properties":{"v":`+schema+`}}`) + "," + result(schema) }
	check(t, []change{
		{"moved", posts(both(pet)), posts(both(`{"$ref":"#/components/schemas/Pet"}`), `"Pet":`+pet), "", ""},
		{"renamed", posts(both(`{"allOf":[{"$ref":"#/components/schemas/Cat"}]}`), `"Cat":`+pet), posts(both(`{"$ref":"#/components/schemas/Pet"}`), `"Pet":`+pet), "", ""},
	})
}

func withOutput(schema string, definitions map[string]json.RawMessage) surface.Manifest {
	return surface.Manifest{Name: "tool", Revision: surface.Revision, Definitions: definitions, Commands: []surface.Command{
		{Entry: surface.Entry{Name: "run"}, Output: json.RawMessage(schema)},
	}}
}

// unions returns unions of three forms, one inside the other. No two parts of it are alike, and no tag tells them apart.
func unions(depth int, name, leaf string) string {
	if depth == 0 {
		return fmt.Sprintf(`{"type":%q,"title":%q}`, leaf, name)
	}
	var forms []string
	for _, form := range []string{"a", "b", "c"} {
		forms = append(forms, `{"type":"object","properties":{"v":`+unions(depth-1, name+form, leaf)+`}}`)
	}
	return `{"oneOf":[` + strings.Join(forms, ",") + `]}`
}

func TestTheWorkOnUnionsGrowsWithTheirSize(t *testing.T) {
	steps := func(depth int) float64 {
		before, after := withOutput(unions(depth, "", "string"), nil), withOutput(unions(depth, "", "integer"), nil)
		return testing.AllocsPerRun(1, func() {
			e2e.Contains(t, lines(surface.Diff(before, after)), "!the type of the output field "+strings.Repeat("v.", depth-1)+"v changed from string to integer")
		})
	}
	if small, large := steps(5), steps(7); large > 2*9*small {
		t.Errorf("nine times the size takes %.0f allocations, up from %.0f", large, small)
	}
}

func BenchmarkDiffOfUnions(b *testing.B) {
	for _, depth := range []int{5, 7, 9} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			before, after := withOutput(unions(depth, "", "string"), nil), withOutput(unions(depth, "", "integer"), nil)
			b.SetBytes(int64(len(before.Commands[0].Output)))
			for b.Loop() {
				surface.Diff(before, after)
			}
		})
	}
}

func TestWhatCannotBeComparedCountsAsABreak(t *testing.T) {
	many := func(last string) surface.Manifest {
		var forms []string
		for i := range 1100 {
			forms = append(forms, fmt.Sprintf(`{"const":%d}`, i))
		}
		return withOutput(`{"oneOf":[`+strings.Join(forms, ",")+`,{"type":"`+last+`"}]}`, nil)
	}
	e2e.Contains(t, lines(surface.Diff(many("string"), many("boolean"))), "!the output has changed, and has over 1000 forms")
	behindReferences := func(last string) surface.Manifest {
		m := many("string")
		forms := strings.Replace(string(m.Commands[0].Output), `{"type":"string"}`, `{"$ref":"last"}`, 1)
		return withOutput(`{"$ref":"all"}`, map[string]json.RawMessage{"all": []byte(forms), "last": []byte(`{"type":"` + last + `"}`)})
	}
	e2e.Contains(t, lines(surface.Diff(behindReferences("string"), behindReferences("boolean"))), "!the type of the output changed from string to boolean")
	if changes := surface.Diff(behindReferences("string"), behindReferences("string")); len(changes) > 0 {
		t.Errorf("from itself: %s", lines(changes))
	}

	// Two rings of coprime lengths meet in every pair of their members.
	ring := func(length int) surface.Manifest {
		definitions := map[string]json.RawMessage{}
		for i := range length {
			definitions[fmt.Sprint(i)] = fmt.Appendf(nil, `{"properties":{"next":{"$ref":"%d"}},"title":%q}`, (i+1)%length, strings.Repeat("x", 200_000))
		}
		return withOutput(`{"$ref":"0"}`, definitions)
	}
	e2e.Contains(t, lines(surface.Diff(ring(40), ring(41))), "!the schemas of the output are too intricate to compare")
}
