package incur

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/paths"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/detect"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Env is where a call runs: its variables, its directory and its machine.
// Read these here rather than from package os, and tests can run in parallel.
type Env struct {
	app     string
	vars    *[]string // a pointer, so that printing a Call shows no variable
	dir     string
	machine func() *detect.Machine
	redact  func(values ...string)
	stderr  io.Writer
	exits   *exitList
	// stored, if set, returns the stored secret that stands in for a variable, or "".
	stored func(name string) string
	// globals, if set, binds a struct of global flags for a Lazy.
	globals func(reflect.Type) (reflect.Value, error)
	// call, if set, serves [CallForLoad].
	call func() (*Call, error)
	// flags, if set, returns the bound [Extension.Flags] of every extension.
	flags func() ([]reflect.Value, error)
	// kind and kindSource are set when the kind is not to be detected.
	kind       EnvKind
	kindSource string
}

// App returns the name of the app that is running, for naming its variables and files.
func (e Env) App() string { return e.app }

// Lookup returns a variable's value, and whether it is set. A secret that the user has stored stands in for its variable.
func (e Env) Lookup(name string) (string, bool) {
	value, isSet := e.lookupVariable(name)
	if value == "" && e.stored != nil {
		if secret := e.stored(name); secret != "" {
			return secret, true
		}
	}
	return value, isSet
}

func (e Env) lookupVariable(name string) (string, bool) {
	if e.vars == nil {
		return "", false
	}
	for _, entry := range slices.Backward(*e.vars) {
		if len(entry) > len(name) && entry[len(name)] == '=' {
			if key := entry[:len(name)]; key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
				return entry[len(name)+1:], true
			}
		}
	}
	return "", false
}

// sourceOfSecret tells a secret in one of variables from a stored one that stands in for them.
func (e Env) sourceOfSecret(variables []string) Source {
	for _, name := range variables {
		if value, _ := e.lookupVariable(name); value != "" {
			return FromEnv
		}
	}
	if e.Get(variables[0]) != "" {
		return FromProfile
	}
	return NotGiven
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Environ returns all the variables as "NAME=value" entries, for starting a program. It has no stored secret.
func (e Env) Environ() []string {
	if e.vars == nil {
		return []string{}
	}
	return append([]string{}, *e.vars...) // to os/exec, nil would mean the real process's
}

// CI reports whether a CI system's variable is set.
func (e Env) CI() bool { return detect.CI(e.Get) }

// CodingAgent names the coding agent whose terminal this seems to be, such as
// "codex", or returns "". People's terminals inherit the variables that tell,
// so it has no bearing on [Call.Agent].
func (e Env) CodingAgent() string { return detect.CodingAgent(e.Get) }

// Dir returns the working directory.
func (e Env) Dir() string { return cmp.Or(e.dir, ".") }

// Path resolves path against the working directory, and a leading ~ against
// the home directory. On Windows, \data is on the working directory's drive, and
// C:data is in the working directory of that drive. It touches no file.
func (e Env) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) && e.HomeDir() != "" {
		return filepath.Join(e.HomeDir(), rest)
	}
	return paths.Resolve(e.Dir(), path)
}

// HomeDir is os.UserHomeDir for the call's variables. It is "" when unknown.
func (e Env) HomeDir() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// ConfigDir is os.UserConfigDir for the call's variables. It is "" when unknown.
func (e Env) ConfigDir() string {
	return e.userDir("AppData", "Application Support", "XDG_CONFIG_HOME", ".config")
}

// CacheDir is os.UserCacheDir for the call's variables. It is "" when unknown.
func (e Env) CacheDir() string {
	return e.userDir("LocalAppData", "Caches", "XDG_CACHE_HOME", ".cache")
}

func (e Env) userDir(windowsVariable, inMacLibrary, xdgVariable, inHome string) string {
	switch xdg := e.Get(xdgVariable); {
	case runtime.GOOS == "windows":
		return e.Get(windowsVariable)
	case runtime.GOOS != "darwin" && filepath.IsAbs(xdg):
		return xdg
	case e.HomeDir() == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(e.HomeDir(), "Library", inMacLibrary)
	}
	return filepath.Join(e.HomeDir(), inHome)
}

// Redact has secret redacted from the rest of the call, as one from a variable
// is. Use it for a value that you load yourself, as from a file.
func (e Env) Redact(secret Secret) {
	if e.redact != nil {
		e.redact(secret.Reveal())
	}
}

// Stderr is [Call.Stderr], for a [Lazy]'s Load.
func (e Env) Stderr() io.Writer { return cmp.Or(e.stderr, io.Discard) }

// OnExit is [App.OnExit], for what a call or a [Lazy] has started.
func (e Env) OnExit(cleanUp func(ctx context.Context) error) {
	if e.exits != nil {
		e.exits.add(cleanUp)
	}
}

// EnvKind is a kind of machine.
type EnvKind string

// The kinds of machine.
const (
	Local  EnvKind = "local"
	Server EnvKind = "server"
)

// EnvFlag gives a command, or [Globals], the flag --env when embedded in its
// struct. Its values local and server overrule INCUR_ENV and detection.
type EnvFlag struct {
	Env string `name:"env" enum:"auto,local,server" default:"auto" help:"The kind of machine; auto detects it."`
}

// EnvReport explains an [EnvKind].
type EnvReport struct {
	Kind EnvKind `json:"kind"`
	// Source is "detected", "INCUR_ENV" or "--env".
	Source string `json:"source"`
	// Score adds up the signals' points. From Threshold on, a server is detected.
	Score       int         `json:"score"`
	Threshold   int         `json:"threshold"`
	CI          bool        `json:"ci"`
	CodingAgent string      `json:"codingAgent,omitempty"`
	Signals     []EnvSignal `json:"signals"`
}

// EnvSignal is one sign of a server. Points is 0 when it is absent.
type EnvSignal struct {
	Name     string `json:"name"`
	Points   int    `json:"points"`
	Evidence string `json:"evidence"`
}

// Kind says whether this is someone's own machine or a server. It probes the
// machine only when asked, and at most once for an app.
func (e Env) Kind() EnvKind {
	switch {
	case !e.Detected():
		return e.kind
	case e.machine != nil && e.machine().IsServer(e.Get):
		return Server
	}
	return Local
}

// Detected reports whether Kind comes from detection rather than INCUR_ENV or [EnvFlag].
func (e Env) Detected() bool { return e.kind == "" }

// Report runs every probe and explains Kind.
func (e Env) Report() EnvReport {
	report := EnvReport{
		Kind: e.Kind(), Source: cmp.Or(e.kindSource, "detected"), Threshold: detect.Threshold,
		CI: e.CI(), CodingAgent: e.CodingAgent(),
	}
	if e.machine != nil {
		for _, signal := range e.machine().Signals(e.Get) {
			report.Signals = append(report.Signals, EnvSignal(signal))
			report.Score += signal.Points
		}
	}
	return report
}

// withKind applies INCUR_ENV, or the value of --env, which overrules it.
func (e Env) withKind(flag string) (Env, []input.Problem) {
	value, source := flag, "--env"
	if value == "" || value == "auto" {
		value, source = e.Get("INCUR_ENV"), "INCUR_ENV"
	}
	switch EnvKind(value) {
	case Local, Server:
		e.kind, e.kindSource = EnvKind(value), source
	case "", "auto":
	default:
		return e, []input.Problem{badVariable(source, "auto|local|server", value)}
	}
	return e, nil
}

// envFlagOf returns the field of m that [EnvFlag] declares, or nil.
func envFlagOf(m *input.Model) *input.Field {
	for _, f := range m.Fields {
		if f.Owner == reflect.TypeFor[EnvFlag]() {
			return f
		}
	}
	return nil
}

func badVariable(name, expected, value string) input.Problem {
	value = excerpt.Of(value)
	return input.Problem{Path: name, Message: fmt.Sprintf("$%s must be %s, not %q", name, expected, value), Expected: expected, Received: value}
}
