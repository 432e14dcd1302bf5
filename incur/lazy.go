package incur

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/host"
)

// Lazy is a group whose members are loaded when a call or a listing goes into
// it, such as the operations of a service. Help lists a Lazy by its name and
// summary without loading it.
type Lazy struct {
	// Name is one word. With an empty Name the members stand in the app or group
	// itself. Its own and its built-in commands then come first, and keep their names.
	Name string
	// Summary is one line, and Description any further text, for help and agents.
	Summary, Description string
	Aliases              []string
	// These are as in [GroupOptions].
	Section, Deprecated string
	Hidden, LocalOnly   bool
	Annotations         []Annotation
	// Middleware wraps the members, inside that of the app and outer groups.
	Middleware []Middleware

	// Load returns the members: commands, global flags for them, and further
	// Lazy groups. ctx and env are those of the call that needs them, and ctx
	// ends with that call.
	//
	// The first success is kept for the life of the app. After an error that call
	// fails, with the code of an [*Error] or else LOAD_FAILED, and the next tries
	// again. One Load of a Lazy runs at a time, so it must not list or call its own members.
	Load func(ctx context.Context, env Env) ([]Definition, error)
}

func (l Lazy) traits() traits {
	return traits{
		kind: lazyDefinition, name: l.Name, middleware: l.Middleware, runs: l.Load != nil,
		GroupOptions: GroupOptions{
			Summary: l.Summary, Description: l.Description, Aliases: l.Aliases,
			Section: l.Section, Deprecated: l.Deprecated, Hidden: l.Hidden, LocalOnly: l.LocalOnly, Annotations: l.Annotations,
		},
	}
}

func (l Lazy) erase() any { return &lazyLoader{members: l.Load, turn: make(chan struct{}, 1)} }

// maxLazyDepth ends a listing of a Lazy that holds itself.
const maxLazyDepth = 32

var errNotLoaded = errors.New("not loaded")

type lazyLoader struct {
	members func(context.Context, Env) ([]Definition, error)
	// turn is a lock that a cancelled call can stop waiting for.
	turn                    chan struct{}
	forCalls, forInspection atomic.Pointer[node]
}

func (l *lazyLoader) load(t *treeReader, lazy *node) (*node, error) {
	if loaded := l.loaded(t.mode); loaded != nil {
		return loaded, nil
	}
	if t.mode == loadNothing {
		return nil, errNotLoaded
	}
	t.process.host.AwaitSignals()
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-t.ctx.Done():
		return nil, loadError(t.callState, lazy, interruption(t.ctx))
	}
	if loaded := l.loaded(t.mode); loaded != nil {
		return loaded, nil
	}

	loaded, err := l.newGroup(t.callState, lazy)
	if err != nil {
		return nil, loadError(t.callState, lazy, err)
	}
	if t.mode == loadForInspection {
		l.forInspection.Store(loaded)
	} else {
		l.forCalls.Store(loaded)
	}
	return loaded, nil
}

func (l *lazyLoader) loaded(mode loadMode) *node {
	if loaded := l.forCalls.Load(); loaded != nil || mode != loadForInspection {
		return loaded
	}
	return l.forInspection.Load()
}

// newGroup runs Load, and returns the group that lazy stands for.
func (l *lazyLoader) newGroup(c *callState, lazy *node) (*node, error) {
	if len(lazy.lineage()) > maxLazyDepth {
		return nil, definitionError(fmt.Errorf("groups are nested deeper than the limit of %d", maxLazyDepth))
	}
	globals, _ := lazy.globalModels() // a call of a member reports their faults
	c.redactSecretsOf(globals)
	env, _ := c.envForLoad().withKind("") // it reports a bad INCUR_ENV too
	defer c.process.host.DivertStdout()()

	loaded := newGroup(lazy.parent, lazy.name, lazy.opts)
	loaded.middleware = lazy.middleware
	err := errGoexit()
	host.OnOwnGoroutine(func() { err = c.protect(func() error { return l.fill(c.ctx, env, loaded) }) })
	return loaded, err
}

func (l *lazyLoader) fill(ctx context.Context, env Env, group *node) error {
	defs, err := l.members(ctx, env)
	if AsError(err) != nil {
		return err
	}
	if err := group.add(defs); err != nil {
		return definitionError(err)
	}
	return nil
}

// loadError says whose commands are missing, and why. It never has the code of
// a command that does not exist, since that is not known.
func loadError(c *callState, lazy *node, err error) error {
	e := AsError(blameInterruption(c.ctx, err))
	if e.Code == CodeUnknown || e.Code == CodeCommandNotFound {
		e = AsError(&Error{Code: CodeLoadFailed, Message: e.Message, Hint: e.Hint, Retryable: e.Retryable, RetryAfter: e.RetryAfter, Details: e.Details})
	}
	which := "the"
	if lazy.name == "" {
		which = "some"
	}
	e.Message = fmt.Sprintf("%s commands of '%s' cannot be loaded: %s", which, c.app.commandLine(lazy), e.Message)
	e.Cause = err
	details := map[string]any{"group": lazy.fullName()}
	maps.Copy(details, e.Details)
	e.Details = details
	return c.redactor.redactError(e)
}

// envForLoad returns the Env for a Lazy's Load. It reads config files and secrets only when Load asks.
func (c *callState) envForLoad() Env {
	env := c.env
	env.flags = c.operatorsFlags(false)
	env.globals = func(t reflect.Type) (reflect.Value, error) {
		r := c.operatorsRequest()
		i := slices.IndexFunc(r.spec.globals, func(m *input.Model) bool { return m.Go == t })
		if i < 0 {
			return reflect.Value{}, definitionError(fmt.Errorf("the Globals[%s] was not added to the app itself", t))
		}
		s, err := readStored(c, r)
		if err != nil {
			return reflect.Value{}, err
		}
		b, err := s.bindGlobals(c, r, c.env)
		if err != nil {
			return reflect.Value{}, err
		}
		return b.globals[i], nil
	}
	env.call = func() (*Call, error) {
		r := c.operatorsRequest()
		s, err := readStored(c, r)
		return s.callOfGlobals(c, r, false), err
	}
	if c.app.profiles.exists() {
		env.stored = c.storedSecrets()
	}
	return env
}

// CallForLoad returns a call for the [Lazy] whose Load was given env, to pass to a function that needs one, such as oauth.Token.
// It has the app's global flags, no command and no stored secret. If the config file or profile is at fault, the
// error says so, and the call lacks their values. For any other env the call is nil.
func CallForLoad(env Env) (*Call, error) {
	if env.call == nil {
		return nil, definitionError(errors.New("CallForLoad needs the Env of a Lazy's Load"))
	}
	return env.call()
}

// storedSecrets returns a function that reads a stored secret. After a fault that returns "", and the call reports the fault.
func (c *callState) storedSecrets() func(variable string) string {
	profile := sync.OnceValues(func() (Profile, error) { return c.openProfile(c.app.root, c.operatorsRequest().values) })
	return func(variable string) string {
		p, err := profile()
		if err != nil || !slices.Contains(stored{profile: p}.secretsInUse(c), variable) {
			return ""
		}
		r := c.operatorsRequest()
		s, err := readUnder(c, r, p)
		if err != nil {
			return ""
		}
		secret, _ := s.readSecret(c, r, variable, false)
		return secret.Reveal()
	}
}
