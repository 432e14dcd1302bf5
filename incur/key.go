package incur

// Key passes values of type T from middleware to what runs inside it. Declare
// one as a variable; the zero value is ready to use, and must not be copied.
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
