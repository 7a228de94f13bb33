package transfer

import (
	"errors"

	"runnel.example/runnel/component"
)

type passingError struct {
	error
	down bool
}

func (e passingError) Unwrap() error { return e.error }

// Passing marks an error as no fault of the FlowFile's, as when the server is busy.
func Passing(err error) error { return passingError{error: err} }

// Down marks an error as one that any FlowFile for the same server would meet now, as when
// it cannot be reached or refuses the credentials.
func Down(err error) error { return passingError{error: err, down: true} }

// IsPassing reports whether an error is from [Passing] or [Down].
func IsPassing(err error) bool {
	_, passing := errors.AsType[passingError](err)
	return passing
}

func isDown(err error) bool {
	passing, _ := errors.AsType[passingError](err)
	return passing.down
}

// Fail returns the error that sends a FlowFile to a relationship, penalized. If the trouble is
// passing and the relationship would discard the FlowFile, it stays queued instead.
func Fail(f component.FlowFile, to *component.Relationship, err error, attributes map[string]string) error {
	if IsPassing(err) && !f.Session().Connected(to) {
		return component.Retry(err)
	}
	return &component.Failure{Err: err, To: to, Penalize: true, Attributes: attributes}
}
