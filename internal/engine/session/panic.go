package session

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a panic in a component's code.
type PanicError struct {
	Value any
	Stack string
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Guard calls a component's code, and turns a panic into a [PanicError].
func Guard(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: value, Stack: string(debug.Stack())}
		}
	}()
	return call()
}
