package httpclient

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"
)

// stallError is a net.Error that says which wait was too long.
type stallError struct {
	what  string
	after time.Duration
}

func (e stallError) Error() string { return fmt.Sprintf("timeout: %s for %v", e.what, e.after) }
func (stallError) Timeout() bool   { return true }

// watchdog cancels an exchange that stays armed for too long.
type watchdog struct {
	timer    *time.Timer
	patience time.Duration
}

func newWatchdog(cancel context.CancelCauseFunc, patience time.Duration, what string) watchdog {
	w := watchdog{patience: patience, timer: time.AfterFunc(math.MaxInt64, func() { cancel(stallError{what, patience}) })}
	w.disarm()
	return w
}

func (w watchdog) arm()    { w.timer.Reset(w.patience) }
func (w watchdog) disarm() { w.timer.Stop() }

// outgoing times the gaps between reads of a request's body, which are the writes.
type outgoing struct {
	io.ReadCloser
	watchdog
}

func (o *outgoing) Read(p []byte) (int, error) {
	o.disarm()
	defer o.arm()
	return o.ReadCloser.Read(p)
}

// incoming times the reads of a response's body.
type incoming struct {
	watchdog
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	read   int64
	err    error
}

func (in *incoming) Read(p []byte) (n int, err error) {
	if in.err != nil {
		return 0, in.err
	}
	in.arm()
	n, in.err = in.body.Read(p)
	in.disarm()
	switch in.read += int64(n); {
	case in.read > maxBody:
		in.err = fmt.Errorf("the response is larger than %d bytes", int64(maxBody))
	case in.err == nil, in.err == io.EOF: //nolint:errorlint // a wrapped EOF is not a clean end
	case in.ctx.Err() != nil:
		in.err = context.Cause(in.ctx)
	default:
		in.err = CutShortError{after: in.read, cause: in.err}
	}
	return n, in.err
}

func (in *incoming) Close() error {
	defer in.cancel(nil)
	return in.body.Close()
}

// CutShortError does not unwrap, so that no reader can take its cause for the end.
type CutShortError struct {
	after int64
	cause error
}

func (e CutShortError) Error() string {
	return fmt.Sprintf("the response was cut short after %d bytes: %v", e.after, e.cause)
}
