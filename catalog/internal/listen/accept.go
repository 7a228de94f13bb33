package listen

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"
)

// MaxConnections is how many connections Accept serves at once. Others wait their turn.
const MaxConnections = 10_000

// At a stop, what the system has accepted on a listener's behalf is still taken in,
// because its senders believe it delivered.
const (
	// Quiet is how long a socket must be silent to count as emptied.
	Quiet = 50 * time.Millisecond
	// DrainLimit ends that for senders that keep sending.
	DrainLimit = 2 * time.Second
)

// Accept calls handle for each connection, which it then closes. Once ctx has ended it
// takes those that wait already, closes the listener, and returns when all calls have.
func Accept(ctx context.Context, listener *net.TCPListener, log *slog.Logger, handle func(*net.TCPConn)) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	defer listener.Close()
	drain := NewDrain(ctx, listener.SetDeadline)
	defer drain.Release()
	seats := make(chan struct{}, MaxConnections)
	for {
		select {
		case seats <- struct{}{}:
		default:
			log.Warn("too many connections are open, so new ones wait", "limit", MaxConnections)
			seats <- struct{}{}
		}
		drain.Arm(0)
		conn, err := listener.AcceptTCP()
		if err == nil {
			handlers.Go(func() {
				defer func() { <-seats }()
				defer conn.Close()
				handle(conn)
			})
			continue
		}
		if <-seats; drain.Interrupted(err) {
			continue
		}
		if ctx.Err() != nil || errors.Is(err, net.ErrClosed) {
			return
		}
		log.Warn("could not accept a connection", "error", err)
		select { // as when the process has no file descriptor left
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

// Drain sets the deadlines of one socket, so that it is read until a stop, and then until it is empty.
type Drain struct {
	setDeadline func(time.Time) error
	release     func() bool
	woken       chan struct{}
	until       time.Time // zero until the reader has seen the stop
}

// NewDrain has the end of ctx interrupt the socket's reader.
func NewDrain(ctx context.Context, setDeadline func(time.Time) error) *Drain {
	d := &Drain{setDeadline: setDeadline, woken: make(chan struct{})}
	d.release = context.AfterFunc(ctx, func() {
		close(d.woken)
		_ = setDeadline(time.Now().Add(Quiet)) // a closed socket fails its next read anyway
	})
	return d
}

// Release ends the watch on the context.
func (d *Drain) Release() { d.release() }

func (d *Drain) stopped() bool {
	select {
	case <-d.woken:
		return true
	default:
		return false
	}
}

// Arm comes before each read. idle, unless it is 0, is how long that may take before the stop.
func (d *Drain) Arm(idle time.Duration) {
	if idle > 0 && !d.stopped() {
		_ = d.setDeadline(time.Now().Add(idle))
	}
	if !d.stopped() { // looking again, since that deadline may have replaced the stop's
		return
	}
	now := time.Now()
	if d.until.IsZero() {
		d.until = now.Add(DrainLimit)
	}
	if now.Before(d.until) {
		now = now.Add(Quiet)
	}
	_ = d.setDeadline(now)
}

// Interrupted reports whether a read failed only because the stop has begun, and must be made again.
func (d *Drain) Interrupted(err error) bool {
	return errors.Is(err, os.ErrDeadlineExceeded) && d.until.IsZero() && d.stopped()
}

// Expired reports whether the socket was still not empty at the [DrainLimit].
func (d *Drain) Expired() bool { return !d.until.IsZero() && time.Now().After(d.until) }
