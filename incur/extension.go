package incur

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/output"
)

// Extension is a built-in command or group that a package adds to an app.
//
// Its commands are local-only, and skip the author's middleware, global flags
// and config, so that a timeout or a login cannot break them. An author's
// command of the same name wins.
type Extension struct {
	Name, Summary string
	// Commands are added to the group Name; one with no name is the group's own. An only command that is hidden hides the group.
	Commands []Definition
	// Stdio, if set, is a last command that speaks a protocol on stdin and
	// stdout: it reads [Call.Stdin] and streams [output.Raw]. Under [App.Main]
	// nothing else in the process can reach either stream. The flag --Name runs it too.
	Stdio Definition
	// Serves says that the commands only pass on calls to the app's own, as Stdio does. No list of what is allowed need name them.
	Serves bool
	// Transform, if set, gives every command the flag --Name. The extension then needs no commands.
	Transform *Transform
	// Flags, if set, is a struct whose fields become built-in flags, tagged as for [Globals]. A field
	// that is not zero is its flag's default. Read them with [FlagsOf]. The extension then needs no commands.
	//
	// They are local, and also come from the variable APP_FLAG, a profile or the user's config file, but never
	// from a project's. Each yields its name and variable to the author's, and is then --NAME-FLAG and APP_NAME_FLAG.
	Flags any
	// Guest, if set, shares the app with another framework. The extension then needs no commands.
	Guest *Guest
	// Profiles, if set, gives the app --profile and a config file. It returns the profile of that
	// name, or with "" the default. The extension's own commands can read [Settings] under any name.
	Profiles func(env Env, name string) (Profile, error)
	// Check, if set, adds its faults to those of [App.Check].
	Check func() error
}

// mcpName is the one transport that this package knows by name, for two released behaviours:
// every app recognises --mcp, and an extension of this name needs no Stdio for its "serve".
const mcpName = "mcp"

// stdioServer is a command that owns stdin and stdout, and the flag that runs it.
type stdioServer struct {
	command *node
	flag    *input.Field
}

// Extend adds an extension. It panics as [App.Add] does.
func (a *App) Extend(e Extension) {
	if e.Check != nil {
		a.checks = append(a.checks, e.Check)
	}
	if e.Transform != nil {
		a.addTransform(e.Name, e.Transform)
	}
	if e.Flags != nil {
		a.addFlags(e.Name, e.Flags)
	}
	if e.Guest != nil {
		a.addGuest(*e.Guest)
	}
	if len(e.Commands) == 0 && e.Stdio == nil && (e.Transform != nil || e.Flags != nil || e.Guest != nil) {
		return
	}
	isHidden := len(e.Commands) == 1 && e.Stdio == nil && e.Commands[0].traits().Hidden
	group := (&Group{a.extensions}).Group(e.Name, GroupOptions{Summary: e.Summary, Hidden: isHidden})
	group.Add(e.Commands...)
	if e.Serves {
		a.servers = append(a.servers, group.node)
	}
	if e.Profiles != nil {
		a.addProfiles(group.node, e.Profiles)
	}
	if e.Stdio != nil {
		t := e.Stdio.traits()
		command, err := group.node.addCommand(e.Stdio, &t)
		mustDefine(err)
		a.addStdioServer(command, e.Name, t.Summary+".")
	} else if serve := group.node.declaredAs("serve"); e.Name == mcpName && serve != nil {
		a.addStdioServer(serve, e.Name, "Serve the commands as MCP tools on stdin and stdout.")
	}
}

func (a *App) addStdioServer(command *node, flag, help string) {
	if taken := a.builtinFlags().Owner("--" + flag); taken != nil && taken != a.flags().missingMCP {
		mustDefine(fmt.Errorf("the extension %q cannot own stdio, because --%[1]s is a built-in flag; rename it", flag))
	}
	a.stdioServers = append(a.stdioServers, stdioServer{command, newSwitch(flag, help)})
}

func (a *App) isServer(command *node) bool {
	return a.ownsStdin(command) || slices.Contains(a.servers, command.parent)
}

func (a *App) ownsStdin(command *node) bool {
	return slices.ContainsFunc(a.stdioServers, func(server stdioServer) bool { return server.command == command })
}

// withoutUnexpanded returns p's variables. If p starts a server on stdio, it drops those whose value is a reference
// to themselves: a client that lacks a variable may leave the reference which it was to replace.
func (a *App) withoutUnexpanded(p Process) []string {
	isStarted := func(server stdioServer) bool {
		return slices.Contains(p.Args, server.flag.Label()) || slices.Contains(p.Args, server.flag.Name) && slices.Contains(p.Args, server.command.name)
	}
	if !slices.ContainsFunc(a.stdioServers, isStarted) {
		return p.Env
	}
	return slices.DeleteFunc(slices.Clone(p.Env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return value == "${"+name+"}" || value == "${"+name+":-}" || value == "${env:"+name+"}"
	})
}

// Transform is a language in which a caller reshapes a result, such as jq. The
// extension's name becomes a flag, and a key of "_view", that takes an expression.
type Transform struct {
	// Help describes the flag, and tells a model about the key.
	Help string
	// AllowRemote offers it to callers on the network too.
	AllowRemote bool
	// Compile reads an expression before the command runs. Its error refuses the call.
	Compile func(expression string) (Transformer, error)
}

// Transformer is a compiled expression of a [Transform].
type Transformer struct {
	// Apply returns the values that data gives. One value becomes the call's data,
	// and any other number a list. On a stream it gets each item, and each value is an item.
	Apply func(ctx context.Context, data json.RawMessage) ([]json.RawMessage, error)
	// Gathers has a stream's items applied as one list, at its end.
	Gathers bool
}

type transformFlag struct {
	*Transform
	flag *input.Field
}

func (a *App) addTransform(name string, t *Transform) {
	if a.builtinFlags().Owner("--"+name) != nil || t.Compile == nil {
		mustDefine(fmt.Errorf("the Transform %q needs Compile, and a name that no built-in flag has", name))
	}
	flag := newViewFlag(input.String, input.Field{Name: name, Placeholder: "expr", Help: t.Help})
	a.transforms = append(a.transforms, transformFlag{t, flag})
}

// Transforms returns the help of each [Transform] that a caller is offered, by name.
// With any, a result can have another shape than its schema's.
func (a *App) Transforms(remote bool) map[string]string {
	offered := map[string]string{}
	for _, t := range a.transforms {
		if !remote || t.AllowRemote {
			offered[t.flag.Name] = t.Help
		}
	}
	return offered
}

func (a *App) addProfiles(group *node, open func(Env, string) (Profile, error)) {
	a.profiles.open, a.profiles.editors = open, append(a.profiles.editors, group)
	if a.opts.Config == nil {
		dir := InConfigDir + "/" + a.name
		a.opts.Config = &Config{Paths: []string{dir + "/config.yaml", dir + "/config.json"}}
	}
	if group.name == "config" { // this group replaces the standard one, so it takes over its command
		mustDefine(group.add([]Definition{a.configSchemaCommand()}))
	}
}

// standardCommands are the built-in commands that need no extension.
type standardCommands struct{ completions, config *node }

func newBuiltinRoot() *node {
	root := newGroup(nil, "", GroupOptions{LocalOnly: true})
	root.builtin = true
	return root
}

func (a *App) newStandardCommands() standardCommands {
	root := &Group{newBuiltinRoot()}
	root.Add(a.completionsCommand())
	root.Group("config", GroupOptions{Summary: "Describe the config file"}).Add(a.configSchemaCommand())
	return standardCommands{completions: root.node.declaredAs("completions"), config: root.node.declaredAs("config")}
}

// builtinsIn returns the built-in commands of n, which only the root has, less
// those that a command of the author's replaces.
func (a *App) builtinsIn(n *node) []*node {
	if n != a.root {
		return nil
	}
	var builtins []*node
	if a.hasCompletions() {
		builtins = append(builtins, a.standard().completions)
	}
	if a.opts.Config != nil && n.hasSubcommands() && !slices.Contains(a.profiles.editors, a.extensions.declaredAs("config")) {
		builtins = append(builtins, a.standard().config)
	}
	return slices.DeleteFunc(append(builtins, a.extensions.declared()...), func(builtin *node) bool {
		return n.declaredAs(builtin.name) != nil
	})
}

func (a *App) hasCompletions() bool { return a.opts.Completions || a.root.hasSubcommands() }

type completionsArgs struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell,nushell" help:"The shell to complete in."`
}

func (a *App) completionsCommand() Definition {
	return Command[completionsArgs, output.Raw]{
		Name: "completions", Summary: "Print a shell completion script", Effect: ReadOnly,
		Description: fmt.Sprintf(`Load it from your shell's start-up file:
  bash:        eval "$(%[1]s completions bash)"
  zsh:         eval "$(%[1]s completions zsh)"
  fish:        %[1]s completions fish | source
  PowerShell:  %[1]s completions powershell | Out-String | Invoke-Expression
  nushell:     %[1]s completions nushell | save -f ($nu.user-autoload-dirs.0 | path join %[1]s.nu)`, a.name),
		Run: func(c *Context[completionsArgs]) (output.Raw, error) {
			return output.Raw(completion.Script(c.Args.Shell, a.name)), nil
		},
	}
}

func (a *App) configSchemaCommand() Definition {
	return Command[None, output.Raw]{
		Name: "schema", Summary: "Print the config file's JSON Schema, for editors", Effect: ReadOnly,
		Run: func(c *Context[None]) (output.Raw, error) {
			return a.List(c.Context(), c.Process()).tree.configSchema()
		},
	}
}

// FlagsOf returns the values of the [Extension.Flags] whose type is F, or the zero F if the app has none.
// env is that of a call or of a [Lazy]'s Load. With an error, the flags that have no fault are still set.
//
// A Load comes before the command is known, so there a flag may turn out to be that command's own.
func FlagsOf[F any](env Env) (flags F, err error) {
	if env.flags == nil {
		return flags, nil
	}
	all, err := env.flags()
	for _, bound := range all {
		if bound.Type() == reflect.TypeFor[F]() {
			return input.Clone(bound).Interface().(F), err
		}
	}
	return flags, nil
}

// addFlags reads the tags of defaults on first use, and panics then if they have a fault.
func (a *App) addFlags(extension string, defaults any) {
	a.extensionFlags = append(a.extensionFlags, sync.OnceValue(func() *input.Model {
		m, err := input.Build(reflect.TypeOf(defaults))
		mustDefine(err)
		mustDefine(errors.Join(m.Reserved()...))
		for _, f := range m.Fields {
			if !f.IsFlag() {
				mustDefine(fmt.Errorf("%s: the Flags of an extension can hold only flags", f.GoName))
			}
			f.Local, f.NoJSON, f.Yields, f.Fallback = true, true, true, extension+"-"+f.Name
			f.Env = []string{names.Variable(a.name + "_" + f.Name), names.Variable(a.name + "_" + f.Fallback)}
			if value := f.Value(reflect.ValueOf(defaults)); !value.IsZero() {
				f.Default, f.HasDefault = fmt.Sprint(value), true
			}
		}
		return m
	}))
}

func (a *App) extensionModels() (models []*input.Model) {
	for _, model := range a.extensionFlags {
		models = append(models, model())
	}
	return models
}

func (a *App) extensionFields() []*input.Field { return fieldsOf(a.extensionModels()) }

// isExtensionFlag reports whether f is one of [Extension.Flags]. No other flag both yields and is local.
func isExtensionFlag(f *input.Field) bool { return f.Yields && f.Local }

// readsVariable reports whether any of fields takes its value from the variable name.
func readsVariable(fields []*input.Field, name string) bool {
	return slices.ContainsFunc(fields, func(f *input.Field) bool { return slices.Contains(f.Env, name) })
}

// variablesBeside returns a Getenv that leaves to the author's fields the variables that they read.
func (e Env) variablesBeside(authors []*input.Field) func(name string) string {
	return func(name string) string {
		if readsVariable(authors, name) {
			return ""
		}
		return e.Get(name)
	}
}

// bindExtensionFlags converts the flags of all extensions for r, and adds those of variables to values.
func (c *callState) bindExtensionFlags(r *request, values input.Values) (all []reflect.Value, problems []input.Problem) {
	for _, m := range c.app.extensionModels() {
		bound, found := m.Bind(values, input.Host{Getenv: c.env.variablesBeside(r.spec.fields), Path: c.env.Path})
		all, problems = append(all, bound), append(problems, found...)
	}
	return all, problems
}

// operatorsFlags returns an [Env.flags] for a Load or a built-in command, for which nothing
// stored has been read. A built-in command may name a profile that it is about to create.
func (c *callState) operatorsFlags(mayLackProfile bool) func() ([]reflect.Value, error) {
	if len(c.app.extensionFlags) == 0 {
		return nil
	}
	return sync.OnceValues(func() ([]reflect.Value, error) {
		r := c.operatorsRequest()
		profile, profileFault := c.openProfile(r.target, r.values)
		if mayLackProfile {
			profileFault = nil
		}
		s, err := readUnder(c, r, profile)
		values := input.Values{}
		if err == nil {
			maps.Copy(values, s.values)
		}
		maps.Copy(values, r.values)
		all, problems := c.bindExtensionFlags(r, values)
		switch {
		case profileFault != nil:
			err = profileFault
		case err == nil && len(problems) > 0:
			err = s.refusal(c.app, r, problems)
		}
		return all, err
	})
}
