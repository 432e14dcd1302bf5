package incur

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Guest is another framework's command tree inside an app. It gets, untouched,
// each command line that names none of the app's own commands. Its members are
// listed beside those, and servers run the ones that are not LocalOnly.
type Guest struct {
	// Members describes what the guest has in the group at path, which may be nothing.
	Members func(path []string) []Definition
	// Read looks at a command line by the guest's grammar.
	Read func(words []string) GuestLine
	// Run runs a command line, with the process's own signals and streams.
	Run func(ctx context.Context, p Process) (exitCode int)
	// Help, if set, is Run for a line that asks about the group at path, where the app
	// has commands too. typed describes those, by name, so that one page can list both kinds.
	Help func(ctx context.Context, p Process, path []string, typed map[string]GroupOptions) (exitCode int)
	// Identify, if set, returns the Name and Effect of the command that Run would run, or false for a line
	// that only shows help. Without it, a list of what is allowed takes each line for one destructive command.
	Identify func(words []string) (command CommandInfo, runs bool)
	// Observed tells the app's observers of each line that runs a command. Under [App.Main]
	// the line then runs in a child process, since the guest may exit in the middle of it.
	Observed bool
	// Complete returns what may complete current after words, each perhaps with a
	// tab and a description, and whether file names may too.
	Complete func(ctx context.Context, words []string, current string) (candidates []string, files bool)
	// Flags, if set, returns the JSON Schema of flags that every command of the app
	// accepts for the guest. They are local. Read them with Globals[json.RawMessage].
	Flags func() json.RawMessage
	// Profiles, if set, gives the app's commands the guest's stored settings, as [Extension.Profiles] does.
	// Its name is the value of the global flag ProfileFlag, or "", and flags is an object with
	// the values that the call has for Flags, unchecked. The app gets no --profile.
	Profiles    func(env Env, name string, flags json.RawMessage) (Profile, error)
	ProfileFlag string
}

// GuestLine is what a [Guest] makes of a command line.
type GuestLine struct {
	// Depth counts the words that name the guest's command or group.
	Depth int
	// Runs is set if that is a command, rather than a group that only shows its help.
	Runs bool
	// Words is the line without the flags, and their values, that the guest knows.
	Words []string
	// InFull, if set, is the whole line with the command that the guest would run named in full, where the app will find it.
	InFull []string
}

func (a *App) addGuest(guest Guest) {
	if a.guest != nil || guest.Members == nil || guest.Read == nil || guest.Run == nil || guest.Complete == nil {
		mustDefine(errors.New("an app can have one Guest, which must set Members, Read, Run and Complete"))
	}
	a.guest, a.root.hasGuest = &guest, true
	a.checks = append(a.checks, a.checkGuest)
	if guest.Profiles != nil {
		a.profiles.areGuests = true
	}
	if guest.Flags == nil {
		return
	}
	a.root.globals = append(a.root.globals, &globalSet{reflect.TypeFor[json.RawMessage](), sync.OnceValues(func() (*input.Model, error) {
		schema, err := readSchema("Flags", guest.Flags())
		if err != nil {
			return nil, err
		}
		m, err := input.FromSchema(schema, nil, nil)
		if err != nil {
			return nil, err
		}
		for _, f := range m.Fields {
			f.Local = true
		}
		m.Fields = slices.DeleteFunc(m.Fields, a.yieldsToGlobal)
		return m, errors.Join(m.Reserved()...)
	})})
}

// yieldsToGlobal reports whether one of the author's global flags has the name of a guest's. That one then
// stands for both, so it becomes local too. No reader has it yet, since all of the root's models are read together.
func (a *App) yieldsToGlobal(guests *input.Field) bool {
	for _, set := range a.root.globals {
		if set.goType == reflect.TypeFor[json.RawMessage]() {
			continue
		}
		if m, err := set.model(); err == nil {
			if own := argv.Scope(m.Fields).Owner(guests.Label()); own != nil {
				own.Local = true
				return true
			}
		}
	}
	return false
}

// checkGuest reports what would have hosted and typed commands disagree without a word.
func (a *App) checkGuest() error {
	hosted := a.listForInspection().tree.guestIn(a.root)
	var faults []error
	for _, builtin := range a.extensions.declared() {
		if hosted.declaredAs(builtin.name) != nil && a.root.declaredAs(builtin.name) == nil {
			faults = append(faults, fmt.Errorf("the hosted command %q hides the built-in one; remove one of the two", builtin.name))
		}
	}
	if other := a.guestsSettings(hosted); other != "" && len(a.profiles.editors) > 0 {
		faults = append(faults, fmt.Errorf("the app has profiles and the hosted tool has %s, so the two could act on different accounts; "+
			"leave out account.Install, and give the old settings as Profiles", other))
	}
	if flag := a.guest.ProfileFlag; a.guest.Profiles != nil && flag != "" && argv.Scope(a.root.globalFields()).Owner("--"+flag) == nil {
		faults = append(faults, fmt.Errorf("the ProfileFlag %q is neither shared nor a global flag", flag))
	}
	return errors.Join(faults...)
}

// guestsSettings names the way in which the guest chooses an account, or returns "".
func (a *App) guestsSettings(hosted *node) string {
	if a.guest.Profiles != nil {
		return "its own"
	}
	for _, name := range []string{"context", "profile", "account", "login"} {
		if isItsFlag := len(a.guest.Read([]string{"--" + name + "=x"}).Words) == 0; isItsFlag {
			return "the flag --" + name
		}
		if hosted.declaredAs(name) != nil {
			return fmt.Sprintf("the command %q", name)
		}
	}
	return ""
}

// guestsFlags returns the global flags that the app has for a [Guest], and the one that chooses its profile.
func (a *App) guestsFlags() (fields []*input.Field) {
	if a.guest == nil {
		return nil
	}
	var shared jsonx.Value
	if a.guest.Flags != nil {
		shared = jsonx.Value(a.guest.Flags()).Get("properties")
	}
	for _, f := range a.root.globalFields() {
		if f.IsFlag() && (f.Name == a.guest.ProfileFlag || shared.Get(f.Name) != "") {
			fields = append(fields, f)
		}
	}
	return fields
}

// guestsValues returns an object with the values of [App.guestsFlags], from every source but a profile.
func (c *callState) guestsValues(target *node, given input.Values) jsonx.Value {
	// Binding the call reports the faults of the file and of the values.
	file, _ := readUnder(c, &request{target: target, spec: noCommand(), values: given}, Profile{})
	values := given.Over(file.values)
	models, _ := c.app.root.globalModels()
	for _, m := range models {
		m.Bind(values, input.Host{Getenv: c.env.Get, Path: c.env.Path, SkipValidate: true})
	}
	var all jsonx.Builder
	for _, f := range c.app.guestsFlags() {
		setting := Setting{field: f}
		setting.take(values, c.env)
		if setting.Source != NotGiven && len(setting.Value) > 0 { // A default must not beat the stored choice.
			all.Set(f.Name, jsonx.Value(setting.Value))
		}
	}
	return all.Object()
}

func (c *callState) openGuestsProfile(target *node, given input.Values) (Profile, error) {
	values := c.guestsValues(target, given)
	return c.app.guest.Profiles(c.env, c.app.guestsProfileIn(values), json.RawMessage(values))
}

func (a *App) guestsProfileIn(values jsonx.Value) string {
	if name := values.Get(a.guest.ProfileFlag); name.Kind() != jsonx.Null {
		return name.Text()
	}
	return ""
}

// guestsFlagsInRow refuses those in a row of --each. All the rows share the guest's variables and one profile.
func (a *App) guestsFlagsInRow(values input.Values) (problems []input.Problem) {
	for _, f := range a.guestsFlags() {
		if raw, given := values[f]; given && raw.Source == input.FromRow {
			problems = append(problems, input.Problem{
				Path: f.Key, Message: f.Key + " cannot differ from row to row", Hint: "Give " + f.Label() + " on the command line.",
			})
		}
	}
	return problems
}
