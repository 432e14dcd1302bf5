package cobracli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

var usageKey incur.Key[manual.Usage]

// command is a cobra command as a server offers it.
type command struct {
	*host
	cmd       *cobra.Command
	name      string
	flags     []*pflag.Flag
	arguments []argument
}

func newCommand(h *host, cmd *cobra.Command) *command {
	c := &command{host: h, cmd: cmd, name: nameOf(cmd)}
	_, offered := h.opts.Offer[c.name]
	add := func(flag *pflag.Flag) {
		isRoots := h.root().PersistentFlags().Lookup(flag.Name) == flag || pflag.CommandLine.Lookup(flag.Name) == flag
		isFixed := slices.ContainsFunc(h.opts.JSON[c.name], func(word string) bool {
			spelling, _, _ := strings.Cut(word, "=")
			return flagOf(cmd, spelling) == flag
		})
		isWithheld := offered && (isFixed || slices.Contains(h.opts.Withhold, flag.Name))
		if !isRoots && !isWithheld && !flag.Hidden && flag.Deprecated == "" && flag.Name != "help" {
			c.flags = append(c.flags, flag)
		}
	}
	if !cmd.DisableFlagParsing {
		cmd.LocalFlags().VisitAll(add)
		cmd.InheritedFlags().VisitAll(add)
	}
	c.arguments = argumentsOf(cmd)
	for i := range c.arguments {
		for a := &c.arguments[i]; c.flag(a.name) != nil; {
			a.name += "-arg"
		}
	}
	return c
}

func (c *command) flag(name string) *pflag.Flag {
	if i := slices.IndexFunc(c.flags, func(flag *pflag.Flag) bool { return flag.Name == name }); i >= 0 {
		return c.flags[i]
	}
	return nil
}

func (c *command) definition() incur.Dynamic {
	_, offered := c.opts.Offer[c.name]
	effect, _ := c.effectOf(c.name)
	d := incur.Dynamic{Effect: effect, LocalOnly: !offered, Run: c.run}
	_, usage, _ := strings.Cut(c.cmd.Use, " ")
	if c.cmd.HasAvailableLocalFlags() && !c.cmd.DisableFlagsInUseLine && !strings.Contains(usage, "[flags]") {
		usage += " [flags]"
	}
	d.Annotations = []incur.Annotation{usageKey.Annotate(manual.Usage(strings.TrimSpace(usage)))}
	if _, printsJSON := c.opts.JSON[c.name]; !printsJSON {
		d.Output = json.RawMessage(printedSchema)
	}
	var properties, required jsonx.Builder
	for _, a := range c.arguments {
		schema := jsonx.Value(`{"type":"string"}`)
		if a.repeats {
			schema = `{"type":"array","items":` + schema + "}"
		}
		properties.Set(a.name, schema)
		if d.Positionals = append(d.Positionals, a.name); a.required {
			required.Add(jsonx.Quote(a.name))
		}
	}
	for _, flag := range c.flags {
		properties.Set(flag.Name, flagSchema(flag))
		if isRequired(flag) {
			required.Add(jsonx.Quote(flag.Name))
		}
	}
	d.Input = json.RawMessage(`{"properties":` + properties.Object() + `,"required":` + required.Array() + "}")
	return d
}

// words returns the command line of a call. It is certain to run this command, with these values.
func (c *command) words(args, shared jsonx.Value) ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	words := slices.Concat(strings.Fields(c.name), c.opts.JSON[c.name])
	var faults []error
	add := func(flag *pflag.Flag, value jsonx.Value) {
		more, err := flagWords(flag, value)
		words, faults = append(words, more...), append(faults, err)
	}
	for name, value := range shared.Members() {
		if flag := c.root().PersistentFlags().Lookup(name); !c.cmd.DisableFlagParsing && flagOf(c.cmd, "--"+name) == flag {
			add(flag, value)
		}
	}
	for _, flag := range c.flags {
		if value := args.Get(flag.Name); value != "" {
			add(flag, value)
		}
	}
	values, err := c.argumentValues(args)
	if err = errors.Join(append(faults, err)...); err != nil {
		return nil, err
	}
	// The two dashes are left out where they can be, since some commands give them a meaning.
	if i := slices.IndexFunc(values, func(value string) bool { return strings.HasPrefix(value, "-") && value != "-" }); i >= 0 || c.cmd.HasSubCommands() && len(values) > 0 {
		if c.cmd.DisableFlagParsing {
			return nil, invalid(fmt.Sprintf("%s reads its own arguments, and could take %q for a flag or a command", c.name, excerpt.Of(values[max(i, 0)])))
		}
		words = append(words, "--")
	}
	return append(words, values...), nil
}

func (c *command) argumentValues(args jsonx.Value) ([]string, error) {
	var values []string
	missing := ""
	for _, a := range c.arguments {
		value := args.Get(a.name)
		switch {
		case value.Kind() == jsonx.Null:
			missing = a.name
		case missing != "":
			return nil, invalid(fmt.Sprintf("%s needs %s, which comes before it", a.name, missing))
		case !a.repeats:
			values = append(values, value.Text())
		}
		for item := range value.Items() {
			values = append(values, item.Text())
		}
	}
	return values, nil
}

func invalid(message string) error { return &incur.Error{Code: incur.CodeValidation, Message: message} }
