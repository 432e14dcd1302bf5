package incur

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

func (t *treeReader) helpPage(n *node) (manual.Page, error) {
	a, about := t.app, n.traits()
	page := manual.Page{Name: cmp.Or(n.fullName(), a.name), Summary: about.Summary, Description: about.Description, Aliases: about.Aliases, Deprecated: n.inherited().Deprecated}
	subject, authors := n, argv.Scope(n.globalFields())
	if own, found := n.command(); found {
		var err error
		if page, err = a.commandPage(own, false); err != nil {
			return page, err
		}
		s, _ := own.spec()
		subject, authors = own, s.fields
	} else {
		globals, _ := n.globalModels() // parse has reported their faults
		page.SetInput("", &input.Model{}, globals)
	}
	for _, child := range t.menu(n) {
		about := child.traits()
		page.Commands = append(page.Commands, manual.Entry{
			Name: child.name, Aliases: about.Aliases, Summary: about.Summary, Builtin: child.parent.builtin,
			Section: about.Section, Deprecated: about.Deprecated != "",
		})
	}
	for _, name := range t.plugins(n) {
		page.Commands = append(page.Commands, manual.Entry{Name: name, Section: "Plugins"})
	}
	if len(page.Commands) > 0 {
		page.GroupUsage = a.commandLine(n) + " <command> [flags]"
	}
	page.Usage = cmp.Or(page.Usage, page.GroupUsage)
	if !n.isCommand() {
		page.Examples = append(page.Examples, a.examplesOf(n, n.examples)...)
	}
	if n == a.root {
		page.Docs = a.opts.Docs
	}
	a.addBuiltins(&page, subject, authors)
	return page, nil
}

// addBuiltins explains, at the top, the built-in flags that most callers need.
// Of the others it names those that are worth knowing for n.
func (a *tool) addBuiltins(page *manual.Page, n *node, authors argv.Scope) {
	const (
		explained = " help version json format config profile llms "
		leftOut   = " help config noConfig noHeader fullOutput filterOutput tokenCount tokenLimit tokenOffset inputJson llmsFull quiet "
	)
	atTop := len(n.path()) == 0
	for _, f := range a.usefulFlags(n, authors) {
		isServer := slices.ContainsFunc(a.stdioServers, func(s stdioServer) bool { return s.flag == f })
		switch key := " " + f.Key + " "; {
		case atTop && (isServer || strings.Contains(explained, key)):
			page.Builtins = append(page.Builtins, a.builtinParam(f, authors))
		case !strings.Contains(leftOut, key) && (atTop || f != a.flags().schema):
			page.BuiltinNames = append(page.BuiltinNames, f.Label())
		}
	}
	page.FlagsTopic = a.commandLine(a.root, "--help", a.flagsTopic())
	if a.root.hasSubcommands() && a.root.declaredAs("help") == nil {
		page.FlagsTopic = a.commandLine(a.root, "help", a.flagsTopic())
	}
}

// flagsTopic is the word that asks for the help on built-in flags, unless a command has it.
func (a *tool) flagsTopic() string {
	if a.root.declaredAs("flags") != nil {
		return "built-in-flags"
	}
	return "flags"
}

// flagsPage explains every built-in flag.
func (a *tool) flagsPage() manual.Page {
	page := manual.Page{Name: a.flagsTopic(), Summary: "The flags that every command of " + a.name + " understands, where they apply"}
	subject, authors := a.root, argv.Scope(a.root.globalFields())
	if own, found := a.root.command(); found && !a.root.hasSubcommands() {
		s, _ := own.spec() // with a fault it has no fields
		subject, authors = own, s.fields
	}
	f := a.flags()
	for _, flag := range a.usefulFlags(subject, authors) {
		titled := *flag
		switch {
		case slices.Contains([]*input.Field{f.json, f.format, f.noHeader, f.fullOutput, f.quiet}, flag):
			titled.Group = "Output"
		case flag.Yields || slices.Contains(a.outputFlags(), flag):
			titled.Group = "Asking for less"
		case slices.Contains([]*input.Field{f.inputJSON, f.config, f.noConfig, f.profile, f.yes, f.dryRun}, flag):
			titled.Group = "Input"
		default:
			titled.Group = "About the tool"
		}
		page.Flags = append(page.Flags, a.builtinParam(&titled, authors))
	}
	return page
}

func (a *tool) builtinParam(f *input.Field, authors argv.Scope) manual.Param {
	param := manual.NewParam(&input.Model{}, f)
	if f.Key == a.flags().config.Key && len(a.opts.Config.Paths) > 0 {
		param.Help = "Read this config file, not the first of " + strings.Join(a.opts.Config.Paths, ", ") + "."
	}
	if f.Key == a.flags().profile.Key {
		param.Env = []string{a.profileVariable()}
	}
	param.Short = slices.DeleteFunc(param.Short, func(short string) bool { return authors.Owner(short) != nil })
	return param
}
