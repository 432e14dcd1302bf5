package incur_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/incurgo/incur-go/incur"
)

func ExampleFlagsOf() {
	type cacheFlags struct {
		Offline bool `help:"Use only what is cached."`
	}
	app := incur.New("tool", incur.Options{})
	app.Extend(incur.Extension{Name: "cache", Flags: cacheFlags{}})
	app.Add(incur.Command[incur.None, bool]{Name: "list", Run: func(c *incur.Context[incur.None]) (bool, error) {
		flags, err := incur.FlagsOf[cacheFlags](c.Env)
		return flags.Offline, err
	}})

	call(app, "list --offline")
	call(app, "list", "TOOL_OFFLINE=true")
	// Output:
	// {"ok":true,"data":true}
	// {"ok":true,"data":true}
}

func ExampleProcess_Allow() {
	run := func(*incur.Context[incur.None]) (bool, error) { return true, nil }
	app := incur.New("notes", incur.Options{})
	app.Add(
		incur.Command[incur.None, bool]{Name: "list", Effect: incur.ReadOnly, Run: run},
		incur.Command[incur.None, bool]{Name: "add", Run: run},
	)

	reader := incur.Process{}.Allow("read-only")
	for _, name := range []string{"list", "add"} {
		envelope, _ := app.Invoke(context.Background(), incur.Request{Path: []string{name}, Process: reader})
		fmt.Println(name, envelope.OK)
	}
	// Output:
	// list true
	// add false
}

func ExampleSettingsOf() {
	type globalFlags struct {
		Region string `default:"us"`
	}
	staging := incur.Profile{Name: "staging", Values: json.RawMessage(`{"options":{"region":"eu"}}`)}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Globals[globalFlags]{}, incur.Command[incur.None, bool]{Name: "ping", Run: func(*incur.Context[incur.None]) (bool, error) { return true, nil }})
	app.Extend(incur.Extension{
		Name: "region", Summary: "Say where the region comes from",
		Profiles: func(incur.Env, string) (incur.Profile, error) { return staging, nil },
		Commands: []incur.Definition{incur.Command[incur.None, string]{Run: func(c *incur.Context[incur.None]) (string, error) {
			settings, err := incur.SettingsOf(c.Call).List(staging, "region")
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("%s, from the %s", settings[0].Value, settings[0].Source), nil
		}}},
	})

	call(app, "region --format text")
	// Output: "eu", from the profile
}

func ExampleGuest() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Name: "new", Run: func(*incur.Context[incur.None]) (string, error) { return "typed", nil }})
	app.Extend(incur.Extension{Name: "legacy", Guest: &incur.Guest{
		Members:  func([]string) []incur.Definition { return nil },
		Read:     func(words []string) incur.GuestLine { return incur.GuestLine{Words: words} },
		Complete: func(context.Context, []string, string) ([]string, bool) { return nil, false },
		Run: func(_ context.Context, p incur.Process) int {
			fmt.Fprintln(p.Stdout, "the old parser got", p.Args)
			return 0
		},
	}})

	call(app, "new")
	call(app, "old -x")
	// Output:
	// {"ok":true,"data":"typed"}
	// the old parser got [old -x]
}
