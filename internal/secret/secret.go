// Package secret holds text that must not be printed, logged or marshalled by accident.
package secret

import (
	"fmt"
	"io"
	"log/slog"
	"reflect"
)

// Mask is what every rendering of a Value shows.
const Mask = "********"

// Value is a secret, or nothing: the zero Value is unset, which differs from an empty secret.
type Value struct {
	// A pointer, because fmt prints unexported fields without asking their methods.
	text *string
	// locked is what was stored, if no key opens it.
	locked *[]byte
	_      [0]func() // == would compare the pointers
}

// New hides text.
func New(text string) Value { return Value{text: &text} }

// IsSet reports whether v holds a secret.
func (v Value) IsSet() bool { return v.text != nil || v.locked != nil }

// Locked reports whether v was stored under a key that is missing. It has no text
// then, and is stored again as it was.
func (v Value) Locked() bool { return v.locked != nil }

// Reveal returns the secret, or "" if v is unset or locked. It is the only way to the text.
func (v Value) Reveal() string {
	if v.text == nil {
		return ""
	}
	return *v.text
}

// Equal reports whether both are unset or hold the same. It is not constant in time.
func (v Value) Equal(other Value) bool { return reflect.DeepEqual(v, other) }

// String returns Mask.
func (Value) String() string { return Mask }

// Format writes Mask, whatever the verb.
func (Value) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, Mask) }

// MarshalText returns Mask, which covers JSON, YAML and XML encoders.
func (Value) MarshalText() ([]byte, error) { return []byte(Mask), nil }

// LogValue returns Mask.
func (Value) LogValue() slog.Value { return slog.StringValue(Mask) }
