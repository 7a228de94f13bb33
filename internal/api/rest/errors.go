package rest

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"runnel.example/runnel/internal/refusal"
)

var statuses = map[refusal.Reason]int{
	refusal.None:            http.StatusInternalServerError,
	refusal.Invalid:         http.StatusBadRequest,
	refusal.NotFound:        http.StatusNotFound,
	refusal.Conflict:        http.StatusConflict,
	refusal.Unauthenticated: http.StatusUnauthorized,
	refusal.Forbidden:       http.StatusForbidden,
	refusal.TooLarge:        http.StatusRequestEntityTooLarge,
	refusal.TooMany:         http.StatusTooManyRequests,
}

// statusError is a refusal that only HTTP has a reason for.
type statusError struct {
	status  int
	message string
}

func (e statusError) Error() string { return e.message }

func tooLarge(limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MB", limit>>20)
	}
	return refusal.TooLarge.Errorf("the request is larger than the limit of %s", size)
}

func (c *Call) fail(err error) {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = tooLarge(over.Limit)
	}
	status := statuses[refusal.Of(err)]
	if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	}
	if status == http.StatusInternalServerError && c.Context().Err() == nil {
		c.log.Error("a call failed", "method", c.Method, "path", c.URL.Path, "error", err)
	}
	c.Reply.Header().Set("Content-Type", "text/plain; charset=utf-8")
	c.Reply.WriteHeader(status)
	_, _ = io.WriteString(c.Reply, err.Error()) // a client that has left needs no answer
}
