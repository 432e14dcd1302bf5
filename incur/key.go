package incur

import (
	"slices"
	"sync"
)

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
	if c.inv != nil { // or a test has made the Call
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

func (i CommandInfo) annotation(key any) (any, bool) {
	for n := i.node; n != nil; n = n.parent {
		for _, a := range slices.Backward(n.traits().Annotations) {
			if a.key == key {
				return a.value, true
			}
		}
	}
	return nil, false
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
	for kv := l.last; kv != nil; kv = kv.outer { // a copy, since an observer may hold the old list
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
