package incur

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/compat"
	"github.com/incurgo/incur-go/internal/input"
)

// Extension is a built-in command or group that a package adds to an app.
//
// Its commands are local-only, and skip the author's middleware, global flags
// and config, so that a timeout or a login cannot break them. An author's
// command of the same name wins.
type Extension struct {
	Name, Summary string
	// Commands are added to the group Name; one with no name is the group's own.
	Commands []Definition
	// Stdio, if set, is a last command that speaks a protocol on stdin and
	// stdout: it reads [Call.Stdin] and streams [output.Raw]. Under [App.Main]
	// nothing else in the process can reach either stream. The flag --Name runs it too.
	Stdio Definition
	// Transform, if set, gives every command the flag --Name. The extension then needs no commands.
	Transform *Transform
	// Guest, if set, shares the app with another framework. The extension then needs no commands.
	Guest *Guest
	// Profiles, if set, gives the app --profile and a config file. It returns the profile of that
	// name, or with "" the default. The extension's own commands can read [Settings] under any name.
	Profiles func(env Env, name string) (Profile, error)
	// Check, if set, adds its faults to those of [App.Check].
	Check func() error
}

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
	if e.Guest != nil {
		a.addGuest(*e.Guest)
	}
	if len(e.Commands) == 0 && e.Stdio == nil && (e.Transform != nil || e.Guest != nil) {
		return
	}
	group := (&Group{a.extensions}).Group(e.Name, GroupOptions{Summary: e.Summary})
	group.Add(e.Commands...)
	if e.Profiles != nil {
		a.addProfiles(group.node, e.Profiles)
	}
	if e.Stdio != nil {
		t := e.Stdio.traits()
		command, err := group.node.addCommand(e.Stdio, &t)
		mustDefine(err)
		a.addStdioServer(command, e.Name, t.Summary+".")
	} else if name, help, implied := compat.ImpliedStdio(e.Name); implied && group.node.declaredAs(name) != nil {
		a.addStdioServer(group.node.declaredAs(name), e.Name, help)
	}
}

func (a *tool) addStdioServer(command *node, flag, help string) {
	if taken := a.builtinFlags().Owner("--" + flag); taken != nil && taken != a.flags().absentServer {
		mustDefine(fmt.Errorf("the extension %q cannot own stdio, because --%[1]s is a built-in flag; rename it", flag))
	}
	a.stdioServers = append(a.stdioServers, stdioServer{command, newSwitch(flag, help)})
}

func (a *tool) ownsStdin(command *node) bool {
	return slices.ContainsFunc(a.stdioServers, func(server stdioServer) bool { return server.command == command })
}
