// Package refusal is the errors that turn a request down. Their messages are written
// for whoever asked, and nothing has changed when one is returned.
package refusal

import (
	"errors"
	"fmt"
)

// Reason says what kind of refusal an error is.
type Reason int

// The reasons.
const (
	// None is that of any other error.
	None Reason = iota
	// Invalid is a request that is malformed or stale.
	Invalid
	NotFound
	// Conflict is a request that could succeed, but not as things stand.
	Conflict
	Unauthenticated
	Forbidden
	TooLarge
	TooMany
)

type refusal struct {
	error
	reason Reason
}

func (r refusal) Unwrap() error { return r.error }

// Errorf returns a refusal.
func (r Reason) Errorf(format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), r}
}

// Wrap makes a refusal of an error, unless that is nil.
func (r Reason) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return refusal{err, r}
}

// Of returns the reason of the outermost refusal in an error.
func Of(err error) Reason {
	r, _ := errors.AsType[refusal](err)
	return r.reason
}
