package incur_test

import (
	"testing"

	"github.com/alecthomas/kong"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type hooked struct{ A string }

func (hooked) AfterApply() error { return nil }

type mapped struct{ A string }

func (*mapped) Decode(*kong.DecodeContext) error { return nil }

type oddValidate struct{ A string }

func (oddValidate) Validate(*kong.Context) error { return nil }

func faulty[A any]() incur.Definition {
	return incur.Command[A, incur.None]{Name: "bad", Run: func(*incur.Context[A]) (incur.None, error) { panic("it ran") }}
}

func TestDefinitionFaults(t *testing.T) {
	type (
		subcommand struct {
			A struct{} `cmd:""`
		}
		packed struct {
			A string `kong:"hlep='x'"`
		}
		fileType struct {
			A string `type:"existingfile"`
		}
		reserved struct{ DryRun bool }
		alias    struct {
			A bool `aliases:"json"`
		}
		key struct {
			A bool `json:"yes"`
		}
		twice struct {
			A string
			B string `json:"a"`
		}
		twoFlags struct {
			A string
			B string `name:"a"`
		}
		badDefault struct {
			A int `default:"x"`
		}
		badEnum struct {
			A int `enum:"1,x" default:"1"`
		}
		outOfRange struct {
			A int `default:"0" jsonschema:"minimum=1"`
		}
		wrongLimit struct {
			A string `jsonschema:"minimum=1"`
		}
		typo struct {
			A int `jsonschema:"min=1"`
		}
		pattern struct {
			A string `jsonschema:"pattern=("`
		}
		noVariable struct{ A incur.Secret }
		channel    struct{ A chan int }
		private    struct {
			a string `help:"x"` //nolint:unused // the fault under test
		}
		nested struct {
			A struct {
				B string `short:"b"`
			}
		}
		idleSep struct {
			A string `sep:";"`
		}
		ownSecret incur.Secret
		opaque    struct {
			A ownSecret `env:"A"`
		}
		notRequired struct {
			A string `required:"false"`
		}
		notLocal struct {
			A string `local:"false"`
		}
		localMember struct {
			A struct {
				B string `local:""`
			}
		}
		mapper struct{ A mapped }
	)
	each(t, map[string]incur.Definition{
		`subcommand.A: the tag "cmd" is not supported`:                         faulty[subcommand](),
		`packed.A: the tag "hlep"`:                                             faulty[packed](),
		`fileType.A: type:"existingfile" is not supported`:                     faulty[fileType](),
		`reserved.DryRun: --dry-run is reserved`:                               faulty[reserved](),
		`alias.A: --json is reserved`:                                          faulty[alias](),
		`key.A: the JSON name yes is reserved`:                                 faulty[key](),
		`twice.B: the JSON name a already belongs to twice.A`:                  faulty[twice](),
		`twoFlags.B: duplicate flag --a`:                                       faulty[twoFlags](),
		`badDefault.A: the default must be an integer`:                         faulty[badDefault](),
		`badEnum.A: the enum value "x"`:                                        faulty[badEnum](),
		`outOfRange.A: the default must be at least 1`:                         faulty[outOfRange](),
		`wrongLimit.A: jsonschema:"minimum=1" needs a number`:                  faulty[wrongLimit](),
		`typo.A: jsonschema:"min=1" is not a supported`:                        faulty[typo](),
		`pattern.A: jsonschema:"pattern=(" is not valid`:                       faulty[pattern](),
		`noVariable.A: a secret comes only from a variable`:                    faulty[noVariable](),
		`channel.A: chan int cannot be an input`:                               faulty[channel](),
		`private.a: an unexported field`:                                       faulty[private](),
		`nested.A: struct.B: the tag "short"`:                                  faulty[nested](),
		`idleSep.A: sep needs a slice`:                                         faulty[idleSep](),
		`hooked.AfterApply: kong's hooks`:                                      faulty[hooked](),
		`mapper.A: mapped.Decode: kong's mappers`:                              faulty[mapper](),
		`oddValidate.Validate: the signature`:                                  faulty[oddValidate](),
		`opaque.A: incur_test.ownSecret has no field`:                          faulty[opaque](),
		`notRequired.A: required:"false" would count`:                          faulty[notRequired](),
		`notLocal.A: local:"false" would count`:                                faulty[notLocal](),
		`localMember.A: struct.B: a member of a nested struct cannot be local`: faulty[localMember](),
		`arguments must be a struct, not string`:                               faulty[string](),
	}, func(t *testing.T, want string, def incur.Definition) {
		app := appOf(def, named("good"))
		err := app.Check()
		if err == nil {
			t.Errorf("Check missed %s", want)
			return
		}
		e2e.Contains(t, err.Error(), "tool bad: "+want)
		sh := incurtest.New(t, app)
		r := sh.Agent("bad")
		e2e.Contains(t, r.Err.Code+" "+r.Err.Message, "INTERNAL bad definition: "+want)
		// Only the chosen command is reflected on, so the others still work.
		equal(t, sh.Agent("good").ExitCode, 0)
		equal(t, sh.Agent("--help").ExitCode, 0)
	})
}

func TestCheckFindsEveryFault(t *testing.T) {
	type word struct {
		Word    string `arg:"" enum:"a,b"`
		Profile string
		Token   incur.Secret `env:"TOKEN" required:""`
	}
	stale := echo[word]("stale")
	stale.Examples = []incur.Example{{Args: []string{"a"}}, {Args: []string{"c"}}, {Args: []string{"a", "--gone"}}, {Args: []string{"a", "--filter-output=x"}}}
	completing := named("completing")
	completing.Complete = map[string]func(*bare, string) []string{"nope": nil}
	app := appOf(echo[word](""), stale, completing, returning("channel", struct{ C chan int }{}))
	app.Group("empty", incur.GroupOptions{})
	app.Group("clash", incur.GroupOptions{}).Add(incur.Globals[profileFlags]{}, echo[word]("x"))
	faults := app.Check().Error()
	e2e.Contains(t, faults,
		"tool: word.Word: a command beside subcommands takes no positional arguments",
		"the example tool stale c: <word> must be one of a, b",
		"the example tool stale a --gone: unknown flag --gone",
		"the example tool stale a --filter-output=x: --filter-output",
		`tool completing: the Complete key "nope"`,
		"tool channel: ",
		"tool empty: there are no commands",
		"tool clash x: word.Profile: --profile already belongs to profileFlags.Profile")
	stale.Examples = stale.Examples[:1]
	if err := appOf(stale).Check(); err != nil {
		t.Errorf("a sound app has faults: %v", err)
	}
}

func TestAddPanicsOnWhatItCanSee(t *testing.T) {
	each(t, map[string][]incur.Definition{
		`"a" is used twice`:         {named("a"), named("b", "a")},
		"either Run or Stream":      {incur.Command[incur.None, int]{Name: "a"}},
		`"db x" is not a valid`:     {named("db x")},
		"two commands with no name": {named(""), named("")},
	}, func(t *testing.T, want string, defs []incur.Definition) {
		func() {
			defer func() {
				message, _ := recover().(string)
				e2e.Contains(t, message, want)
			}()
			appOf(defs...)
		}()
	})
}
