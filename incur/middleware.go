package incur

import (
	"encoding/json"
	"fmt"
	"hash"
	"reflect"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Next runs the rest of the chain and the command. It returns a panic as an
// error, and for a stream returns nil after the last item. It may be called
// again: a confirmation is asked once, and next commands start afresh.
type Next func(c *Call) (any, error)

// Middleware wraps a call whose input is valid. It stops the call by not
// calling next. A result that it substitutes must be of the command's result type.
type Middleware func(c *Call, next Next) (any, error)

// Outcome is how a call ended.
type Outcome struct {
	// Call has no Args if the input was refused, and no Command if none was found.
	// Each [Key] has the last value that middleware gave it.
	Call *Call
	// Result is nil for a failure and for a stream.
	Result any
	// Err is the error that the caller saw, or nil.
	Err *Error
	// OnlyAsked says that Err is no real failure: the call stopped at a question before
	// it had changed anything, and its caller may make it again with the answer.
	OnlyAsked bool
	Duration  time.Duration
}

// Key passes values of type T from middleware to what runs inside it and to
// observers, or names an [Annotation]. Declare one as a variable; the zero value
// is ready to use, and must not be copied.
type Key[T any] struct {
	_ byte // gives each key an address of its own
}

type keyValue struct {
	key, value any
	outer      *keyValue
}

// With returns a copy of c that holds value under k. Pass it to next.
func (k *Key[T]) With(c *Call, value T) *Call {
	copied := *c
	copied.values = &keyValue{k, value, c.values}
	if c.inv != nil { // a test may have made the Call itself
		c.inv.keys.set(k, value)
	}
	return &copied
}

// Lookup returns the value under k, and whether there is one.
func (k *Key[T]) Lookup(c *Call) (T, bool) {
	for kv := c.values; kv != nil; kv = kv.outer {
		if kv.key == any(k) {
			value, _ := kv.value.(T) // a nil interface is the zero T
			return value, true
		}
	}
	var none T
	return none, false
}

// Get returns the value under k, or the zero T.
func (k *Key[T]) Get(c *Call) T {
	value, _ := k.Lookup(c)
	return value
}

// Annotation is a fact about a command or group, such as the role that it needs.
// [Key.Annotate] makes one.
type Annotation struct{ key, value any }

// Annotate returns value as one of the Annotations of a command or group.
func (k *Key[T]) Annotate(value T) Annotation { return Annotation{k, value} }

// Of returns the command's annotation under k, or else that of its nearest group, and whether there is one.
func (k *Key[T]) Of(command CommandInfo) (T, bool) {
	found, ok := command.annotation(k)
	value, _ := found.(T)
	return value, ok
}

// keyLog holds the last value that each key has had in a call, for its observers.
type keyLog struct {
	mu   sync.Mutex
	last *keyValue
}

func (l *keyLog) set(key, value any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := &keyValue{key: key, value: value}
	for kv := l.last; kv != nil; kv = kv.outer { // the list is copied, since an observer may hold the old one
		if kv.key != key {
			kept = &keyValue{kv.key, kv.value, kept}
		}
	}
	l.last = kept
}

// observed returns a copy of c that holds the logged values.
func (l *keyLog) observed(c *Call) *Call {
	l.mu.Lock()
	defer l.mu.Unlock()
	copied := *c
	copied.values = l.last
	return &copied
}

// Once returns a function that gives each call one value, such as an API client,
// made by create on first use. Commands, middleware and completers can all ask for
// it. After an error the next use tries again.
//
// Calls do not share the value, because it may depend on the caller's flags and
// credentials. For one that does not, use [sync.OnceValues].
func Once[T any](create func(c *Call) (T, error)) func(c *Call) (T, error) {
	type slot struct {
		sync.Mutex
		value T
		made  bool
	}
	key := new(byte)
	return func(c *Call) (T, error) {
		stored, _ := c.inv.made.LoadOrStore(key, new(slot))
		s := stored.(*slot)
		s.Lock()
		defer s.Unlock()
		if s.made {
			return s.value, nil
		}
		value, err := create(c)
		s.value, s.made = value, err == nil
		return value, err
	}
}

// Fingerprint returns, in hex, what h makes of all the call's input: the app and its
// version, the command, its arguments and global flags, its secrets, and the directory.
// Who is calling, in what format, and what a file or stdin holds are no part of it.
//
// Pass sha256.New(), or an HMAC under a key of your own if a secret could be guessed.
func Fingerprint(c *Call, h hash.Hash) string {
	inv := c.inv
	h.Reset()
	fmt.Fprintf(h, "%q %t\n", []string{inv.app.name, inv.app.Version(), c.Command, c.Env.Dir()}, c.DryRun)
	for _, f := range inv.request.spec.fields {
		fmt.Fprintf(h, "%q %q\n", f.Name, input.Identity(f, inv.input.values, c.Env.Get))
	}
	for _, f := range inv.app.extensionFields() {
		fmt.Fprintf(h, "%q %q\n", f.Fallback, input.Identity(f, inv.input.values, c.Env.Get))
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// DecodeResult reads JSON from [output.Marshal] or encoding/json into the command's
// result type, so that middleware can return what it has stored.
func DecodeResult(c *Call, data []byte) (any, error) {
	s := c.inv.request.spec
	if s.result == nil || s.streams {
		return nil, fmt.Errorf("incur: DecodeResult: %q has no single result", c.Command)
	}
	if s.result == reflect.TypeFor[any]() { // decoding into a map would lose the order of the keys
		compact, err := jsonx.Compact(data)
		return json.RawMessage(compact), err
	}
	result := reflect.New(s.result)
	if err := jsonx.Unmarshal(data, result.Interface()); err != nil {
		return nil, err
	}
	return result.Elem().Interface(), nil
}
