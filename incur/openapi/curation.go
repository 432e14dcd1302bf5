package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// curate applies the author's Parameters and Flags to the command's arguments.
func (c *command) curate() error {
	if err := c.checkFlagKeys(); err != nil {
		return err
	}
	var kept []argument
	for _, a := range c.inputs.list {
		flag, isCurated := c.change.Flags[a.key]
		switch {
		case !isCurated && c.comesFromAuthor(a):
			c.inputs.shared = append(c.inputs.shared, a)
		case flag.Value != nil:
			fixed, err := jsonx.Marshal(flag.Value)
			if err != nil {
				return fmt.Errorf("the Value of %q cannot be encoded: %w", a.key, err)
			}
			a.isAuthors = true
			c.inputs.fixed = append(c.inputs.fixed, value{a, fixed})
		case flag.Hidden && (a.required && a.supplied == "" || a.place == spec.InPath):
			return fmt.Errorf("%q is needed for a call, so it cannot be Hidden; give it a Value", a.key)
		default:
			kept = append(kept, flag.applyTo(a))
		}
	}
	c.inputs.list = kept
	return c.checkNewNames()
}

// checkFlagKeys is strict, because a mistyped key would leave a value for the caller to choose.
func (c *command) checkFlagKeys() error {
	var keys []string
	for _, a := range c.inputs.list {
		if a.place != inPager {
			keys = append(keys, a.key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.change.Flags)) {
		if !slices.Contains(keys, key) && !c.entry.Streaming { // The command that streams has only some of them.
			return fmt.Errorf("its Flags have %q, which is none of its arguments. %s", key, suggest.Hint(key, keys))
		}
	}
	return nil
}

func (c *command) checkNewNames() error {
	for _, flag := range c.change.Flags {
		hasName := func(a argument) bool { return names.FoldKey(a.key) == names.FoldKey(flag.Name) }
		if first := slices.IndexFunc(c.inputs.list, hasName); flag.Name != "" && slices.ContainsFunc(c.inputs.list[first+1:], hasName) {
			return fmt.Errorf("its Flags give the name %q, which another argument has", flag.Name)
		}
	}
	return nil
}

func (f Flag) applyTo(a argument) argument {
	if f.Name != "" {
		a.key = f.Name
	}
	if f.Help != "" {
		a.schema = a.schema.With("description", jsonx.Quote(f.Help))
	}
	if f.Hidden {
		a.schema = a.schema.With(input.HiddenKeyword, "true")
	}
	return a
}

// comesFromAuthor reports whether a is one of [Options.Parameters]. What a destructive
// command acts on stays an argument, so that no stored setting chooses it.
func (c *command) comesFromAuthor(a argument) bool {
	isParameter := slices.Contains([]string{spec.InPath, spec.InQuery, spec.InHeader, spec.InCookie}, a.place)
	isTarget := a.place == spec.InPath && strings.HasSuffix(strings.TrimSuffix(c.entry.Path, "/"), "{"+a.name+"}")
	return isParameter && c.opts.Parameters[a.name] != nil && (!isTarget || c.effect() != incur.Destructive)
}

// question names the values of [Options.Parameters], which the caller's line need not show.
// Without any it is empty, so that the usual question is asked.
func (c *command) question(call *jsonContext) string {
	var scope []string
	for _, a := range c.inputs.shared {
		if text := c.opts.Parameters[a.name](call.Call); text != "" {
			scope = append(scope, fmt.Sprintf("%s %q", a.name, text))
		}
	}
	if len(scope) == 0 {
		return ""
	}
	what := call.Command
	if args := jsonx.Value(call.Args); !args.IsEmpty() {
		what += " " + string(args)
	}
	return fmt.Sprintf("Run %s in %s?", what, strings.Join(scope, " and "))
}

// valuesFor returns all that a call sends: the caller's arguments, and the author's.
func (c *command) valuesFor(call *jsonContext) ([]value, error) {
	args := jsonx.Value(call.Args)
	for _, v := range c.inputs.fixed {
		for key := range args.Members() { // A body that takes any key could bring the field back.
			isOwn := slices.ContainsFunc(c.inputs.list, func(a argument) bool { return a.key == key })
			if v.isAuthors && !isOwn && strings.EqualFold(key, v.name) {
				return nil, refuse(value{argument{key: key}, args.Get(key)}, "is set by this tool, so leave it out")
			}
		}
	}
	values := c.inputs.values(args)
	for _, a := range c.inputs.shared {
		switch text := c.opts.Parameters[a.name](call.Call); {
		case text != "":
			values = append(values, value{a, jsonx.Quote(text)})
		case a.supplied != "":
			values = append(values, value{a, a.supplied})
		case a.required:
			return nil, missingParameter(call.Call, a)
		}
	}
	return values, nil
}

func missingParameter(call *incur.Call, a argument) error {
	e := incur.AsError(refuse(value{argument: a}, "is required"))
	e.Hint = "It comes from a global flag, which --help lists."
	for _, global := range incur.SettingsOf(call).Globals() {
		if names.FoldKey(global.Key) == names.FoldKey(a.name) {
			e.Hint = "Give the global flag --" + global.Key + "."
		}
	}
	return e
}
