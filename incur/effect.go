package incur

import "fmt"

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
