package incur

import (
	"fmt"
	"io"

	"github.com/incurgo/incur-go/internal/text/redact"
)

const redacted = redact.Mark

// Secret is a string that fmt, slog and JSON all show as "[redacted]".
//
// As a field of a command's arguments it is read only from the variable in its
// env tag: it has no flag and no JSON key. Its value is then also redacted from
// the call's errors, messages and logs; [Env.Redact] does that for any other.
type Secret struct {
	_ [0]func() // == would compare the pointers
	// value is a pointer so that fmt prints only an address where it cannot
	// call Format: in an unexported field.
	value *string
}

// NewSecret returns a Secret that holds value.
func NewSecret(value string) Secret { return Secret{value: &value} }

// Reveal returns the value, which is "" when none was set.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

// String returns "[redacted]".
func (Secret) String() string { return redacted }

// Format writes "[redacted]" for every verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// MarshalText returns "[redacted]", which is what JSON and slog use.
func (Secret) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// UnmarshalText sets the value.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = NewSecret(string(text))
	return nil
}
