package incur

import (
	"context"
	"fmt"
	"reflect"

	"github.com/incurgo/incur-go/output"
)

// None stands for no arguments, or no result.
type None struct{}

// Command is a command with the arguments A, a struct, and the result O.
type Command[A, O any] struct {
	// Name is one word. An empty Name makes it the app's or group's own command.
	Name string
	// Summary is one line, and Description any further text, for help and agents.
	Summary, Description string
	Aliases              []string
	Examples             []Example
	// Section is the title under which its group's help lists it.
	Section string
	// Deprecated says what to use instead. The command still runs, with a warning.
	Deprecated string

	Effect Effect
	// Question words the confirmation of a Destructive command, as in "Delete web and its 3 disks?".
	// It must change nothing. If it returns "", the usual question is asked.
	Question func(c *Context[A]) string
	// DryRun declares that Run honours c.DryRun. Without it --dry-run is refused.
	DryRun bool
	// Idempotent declares that running twice does no more than running once,
	// so that a command that writes may be retried.
	Idempotent bool
	// Hidden leaves the command out of help, completion and every transport.
	Hidden bool
	// LocalOnly keeps the command to the command line.
	LocalOnly bool

	// Policy and PipeFormat, when zero, are those of the group or app.
	Policy     output.Policy
	PipeFormat output.Format
	// Middleware runs inside that of the app and groups.
	Middleware []Middleware
	// Annotations are facts for middleware and listings, which read them with [Key.Of].
	Annotations []Annotation

	// Run does the work. Set either Run or Stream.
	Run func(c *Context[A]) (O, error)
	// Stream sends results one by one. send returns when the item is written,
	// is safe for concurrent use, and fails once the call is cancelled.
	Stream func(c *Context[A], send func(O) error) error

	// Table is the path of the part of a result that text, Markdown and CSV show, as in "data.items".
	// If that is a list, it holds the rows for Columns and for a view. If it is an object, Columns lead into it.
	Table string
	// Columns are the fields of a row that are worth showing: in text the table or one object's fields, and what --brief keeps.
	Columns []output.Column
	// Text draws a result, or a stream's item, in place of the standard text.
	Text func(v *output.View, result O)
	// Complete offers values at Tab for the flags and arguments that it names,
	// without dashes. c.Args holds what has been typed so far, unchecked.
	// Values that do not begin with prefix are dropped.
	Complete map[string]func(c *Context[A], prefix string) []string
}

// Example is a use of a command, shown in help and verified by [App.Check].
// One that is added to an app or group is shown in the help of that.
type Example struct {
	Summary string
	// Args are the words after the name of the command, app or group.
	Args []string
}

func (e Example) traits() traits { return traits{kind: exampleDefinition, examples: []Example{e}} }

// Context is what a command's Run or Stream gets.
type Context[A any] struct {
	*Call
	// Args is parsed and validated.
	Args A
}

// WithContext returns a copy of c that carries ctx.
func (c *Context[A]) WithContext(ctx context.Context) *Context[A] {
	return &Context[A]{Call: c.Call.WithContext(ctx), Args: c.Args}
}

// traits is all that a command or group says of itself.
type traits struct {
	GroupOptions
	kind            definitionKind
	name            string
	examples        []Example
	declaredTable   string
	declaredColumns []output.Column
	middleware      []Middleware
	effect          Effect

	dryRun, idempotent, runs, streams, drawsText, dynamic bool
	// needsFile is set if only a file to read or write keeps the command from servers.
	needsFile bool

	globalsType reflect.Type // of Globals, which has nothing else
}

type definitionKind uint8

const (
	commandDefinition definitionKind = iota
	globalsDefinition
	lazyDefinition
	shortcutsDefinition
	exampleDefinition
	completersDefinition
)

func (c Command[A, O]) traits() (t traits) {
	t.name, t.Summary, t.Description, t.Aliases, t.examples = c.Name, c.Summary, c.Description, c.Aliases, c.Examples
	t.effect, t.dryRun, t.idempotent, t.Hidden, t.LocalOnly = c.Effect, c.DryRun, c.Idempotent, c.Hidden, c.LocalOnly
	t.Policy, t.PipeFormat, t.middleware, t.declaredColumns = c.Policy, c.PipeFormat, c.Middleware, c.Columns
	t.Section, t.Deprecated, t.Annotations = c.Section, c.Deprecated, c.Annotations
	t.declaredTable = c.Table
	t.runs, t.streams, t.drawsText = c.Run != nil, c.Stream != nil, c.Text != nil
	return t
}

// runner is a Command without its type parameters. Its method is compiled once for each
// type of Command, so everything that can be done by reflection is left to [handler].
type runner interface {
	run(c *Call, args any, send func(any) error) (any, error)
}

func (c Command[A, O]) run(call *Call, args any, send func(any) error) (any, error) {
	typed := &Context[A]{Call: call, Args: args.(A)}
	if c.Run != nil {
		return c.Run(typed)
	}
	return nil, c.Stream(typed, func(item O) error { return send(item) })
}

// Effect is what a command does to the world.
type Effect uint8

const (
	// Writes changes something. It is the zero value.
	Writes Effect = iota
	// ReadOnly changes nothing, so it can be retried, paged and fetched with GET.
	ReadOnly
	// Destructive runs only after a person confirms, or with --yes.
	Destructive
)

// String returns "writes", "read-only" or "destructive".
func (e Effect) String() string {
	switch e {
	case ReadOnly:
		return "read-only"
	case Destructive:
		return "destructive"
	}
	return "writes"
}

// MarshalText returns the same as String.
func (e Effect) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (e *Effect) UnmarshalText(text []byte) error {
	for _, known := range []Effect{Writes, ReadOnly, Destructive} {
		if known.String() == string(text) {
			*e = known
			return nil
		}
	}
	return fmt.Errorf("%q is not writes, read-only or destructive", text)
}

// Shortcuts gives commands further names in the app or group that it is added
// to. For a word that names nothing else there, it returns the path from there to
// what the word stands for, or nil. [Call.Command] is still the real name.
// Help and listings show no shortcut.
type Shortcuts func(word string) (path []string)

func (s Shortcuts) traits() traits { return traits{kind: shortcutsDefinition} }

func (s Shortcuts) erase() any { return s }
