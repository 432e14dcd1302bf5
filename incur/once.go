package incur

import "sync"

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
