package surface_test

import (
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
)

func TestChangesToInput(t *testing.T) {
	check(t, []change{
		{"flag",
			takes[none](),
			takes[struct {
				Force bool
			}](),
			"the flag --force is new",
			"!the flag --force is gone"},
		{"required flag",
			takes[none](),
			takes[struct {
				To string `required:""`
			}](),
			"!the flag --to is new, and required",
			"!the flag --to is gone"},
		{"made required",
			takes[struct {
				To string
			}](),
			takes[struct {
				To string `required:""`
			}](),
			"!--to is now required",
			"--to is no longer required"},
		{"given a default",
			takes[struct {
				To string `required:""`
			}](),
			takes[struct {
				To string `default:"x"`
			}](),
			"--to is no longer required",
			"!--to is now required"},
		{"required secret",
			takes[none](),
			takes[struct {
				Token incur.Secret `env:"TOKEN" required:""`
			}](),
			"!the secret $TOKEN is new, and required",
			"!the secret $TOKEN is gone"},
		{"optional argument",
			takes[none](),
			takes[struct {
				To string `arg:"" optional:""`
			}](),
			"the argument <to> is new",
			"!the argument <to> is gone"},
		{"arguments swapped",
			takes[struct {
				A, B string `arg:""`
			}](),
			takes[struct {
				B, A string `arg:""`
			}](),
			"!the argument <a> moved from place 1 to 2; !the argument <b> moved from place 2 to 1",
			"!the argument <b> moved from place 1 to 2; !the argument <a> moved from place 2 to 1"},
		{"short flag and variable",
			takes[struct {
				To string
			}](),
			takes[struct {
				To string `short:"t" env:"TO"`
			}](),
			"the spelling -t of --to is new; the variable TO of --to is new",
			"!the spelling -t of --to is gone; !the variable TO of --to is gone"},
		{"renamed with an alias and its key",
			takes[struct {
				To string
			}](),
			takes[struct {
				Target string `aliases:"to" json:"to"`
			}](),
			"the spelling --target of --to is new",
			"!the flag --target is gone; the flag --to is new"},
		{"default",
			takes[struct {
				N int `default:"1"`
			}](),
			takes[struct {
				N int `default:"2"`
			}](),
			"!the default of --n changed from 1 to 2",
			"!the default of --n changed from 2 to 1"},
		{"default spelled out",
			takes[struct {
				N int
			}](),
			takes[struct {
				N int `default:"0"`
			}](),
			"the default of --n changed from none to 0",
			"the default of --n changed from 0 to none"},
		{"enum",
			takes[struct {
				To string `enum:"a,b" required:""`
			}](),
			takes[struct {
				To string `enum:"a" required:""`
			}](),
			"!--to can no longer be b",
			"--to can now be b"},
		{"enum added",
			takes[struct {
				To []string
			}](),
			takes[struct {
				To []string `enum:"a"`
			}](),
			"!an item of --to is now one of a",
			"an item of --to is no longer only one of a"},
		{"argument renamed",
			takes[struct {
				A string `arg:""`
			}](),
			takes[struct {
				B string `arg:"" json:"a"`
			}](),
			"",
			""},
		{"a built-in flag taken over",
			takes[none](),
			takes[struct {
				Format string
			}](),
			"!--format is no longer the built-in flag; the flag --format is new",
			"!the flag --format is gone"},
		{"a built-in flag that did not apply",
			takes[none](),
			takes[struct {
				Limit int
			}](),
			"the flag --limit is new",
			"!the flag --limit is gone"},
		{"order of variables",
			takes[struct {
				N int `env:"A,B"`
			}](),
			takes[struct {
				N int `env:"B,A"`
			}](),
			"!the variables of --n are now read in the order B, A",
			"!the variables of --n are now read in the order A, B"},
		{"default respelled",
			takes[struct {
				N time.Duration `default:"60s"`
			}](),
			takes[struct {
				N time.Duration `default:"1m"`
			}](),
			"",
			""},
		{"path",
			takes[struct {
				N string
			}](),
			takes[struct {
				N string `type:"path"`
			}](),
			"!the syntax of --n changed from plain to path",
			"!the syntax of --n changed from path to plain"},
		{"type",
			takes[struct {
				N int
			}](),
			takes[struct {
				N float64
			}](),
			"the type of --n changed from integer to number",
			"!the type of --n changed from number to integer"},
		{"duration",
			takes[struct {
				N string
			}](),
			takes[struct {
				N time.Duration
			}](),
			"!the syntax of --n changed from plain to duration",
			"!the syntax of --n changed from duration to plain"},
		{"separator",
			takes[struct {
				N []string
			}](),
			takes[struct {
				N []string `sep:"none"`
			}](),
			"!the syntax of --n changed from separator=, to plain",
			"!the syntax of --n changed from plain to separator=,"},
		{"limits",
			takes[struct {
				N int `jsonschema:"minimum=1,maximum=9,multipleOf=2"`
			}](),
			takes[struct {
				N int `jsonschema:"minimum=2,maximum=8,multipleOf=4"`
			}](),
			"!the minimum of --n changed from 1 to 2; !the maximum of --n changed from 9 to 8; !the multipleOf of --n changed from 2 to 4",
			"the minimum of --n changed from 2 to 1; the maximum of --n changed from 8 to 9; the multipleOf of --n changed from 4 to 2"},
		{"pattern",
			takes[struct {
				N string
			}](),
			takes[struct {
				N string `jsonschema:"pattern=^a"`
			}](),
			"!the pattern of --n changed from none to \"^a\"",
			"the pattern of --n changed from \"^a\" to none"},
		{"local",
			takes[struct {
				N int
			}](),
			takes[struct {
				N int `local:""`
			}](),
			"!a server's callers can no longer set --n",
			"a server's callers can now set --n"},
		{"rivals",
			takes[struct {
				A, B bool
			}](),
			takes[struct {
				A, B bool `xor:"x"`
			}](),
			"!the rule \"at most one of --a, --b\" is new",
			"the rule \"at most one of --a, --b\" is gone"},
		{"a new rival",
			takes[struct {
				A bool
			}](),
			takes[struct {
				A, B bool `xor:"x"`
			}](),
			"the flag --b is new; the rule \"at most one of --a, --b\" is new",
			"!the flag --b is gone; the rule \"at most one of --a, --b\" is gone"},
		{"a new way to meet a need",
			takes[struct {
				A string `required:""`
			}](),
			takes[struct {
				A, B string `xor:"x" required:""`
			}](),
			"--a is no longer required; the flag --b is new; the rule \"exactly one of --a, --b\" is new",
			"!--a is now required; !the flag --b is gone; the rule \"exactly one of --a, --b\" is gone"},
		{"a new required choice",
			takes[none](),
			takes[struct {
				A, B string `xor:"x" required:""`
			}](),
			"!the rule \"exactly one of --a, --b\" is new; the flag --a is new; the flag --b is new",
			"!the flag --a is gone; !the flag --b is gone; the rule \"exactly one of --a, --b\" is gone"},
		{"a new partner",
			takes[struct {
				A string
			}](),
			takes[struct {
				A, B string `and:"x"`
			}](),
			"!the rule \"all or none of --a, --b\" is new; the flag --b is new",
			"!the flag --b is gone; the rule \"all or none of --a, --b\" is gone"},
		{"nested field",
			dynamic(`{"type":"object","properties":{"a":{"type":"string"}}}`, ``),
			dynamic(`{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}},"required":["b"]}`, ``),
			"!the field b of --v is new, and required",
			"!the field b of --v is gone"},
		{"union",
			dynamic(`{"oneOf":[{"type":"string"},{"type":"boolean"}]}`, ``),
			dynamic(`{"oneOf":[{"type":"boolean"},{"type":"integer"},{"type":"string"}]}`, ``),
			"the number of forms of --v changed from 2 to 3",
			"!the type of --v changed from integer to string; the number of forms of --v changed from 3 to 2"},
	})
}
