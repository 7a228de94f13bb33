package socket

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const (
	// writeSize is the most that must be written within one timeout.
	writeSize = 64 << 10
	// farewell is how long a receiver has to close its side.
	farewell = time.Second
)

// streamState is what the system knows of a connection. The zero value is good news, or none.
type streamState struct {
	unacknowledged int
	closed         bool
	broken         error
}

// link is a connection to a receiver, for one task at a time.
type link struct {
	raw, conn net.Conn // conn has TLS, if there is any
	timeout   time.Duration
	// out is a buffer for a stream. For datagrams each write is one.
	out    io.Writer
	buffer *bufio.Writer
	// failed is the first error in writing, and written counts bytes.
	failed  error
	written int64
	// carried is true once it has delivered something.
	carried bool
	expiry  *time.Timer

	// ended is closed once the receiver of a stream has closed it, and endErr says how.
	ended  chan struct{}
	endErr error
}

func newLink(raw, conn net.Conn, timeout time.Duration) *link {
	l := &link{raw: raw, conn: conn, timeout: timeout}
	if l.out = conn; raw.LocalAddr().Network() == "tcp" {
		l.buffer, l.ended = bufio.NewWriterSize(timedWriter{l}, writeSize), make(chan struct{})
		l.out = l.buffer
		go func() {
			defer close(l.ended)
			_, l.endErr = io.Copy(io.Discard, conn)
		}()
	}
	return l
}

func (l *link) Write(data []byte) (int, error) {
	n, err := l.out.Write(data)
	if l.written += int64(n); l.failed == nil {
		l.failed = err
	}
	return n, err
}

// timedWriter bounds each wait, never the whole.
type timedWriter struct{ *link }

func (w timedWriter) Write(data []byte) (written int, err error) {
	for len(data) > written && err == nil {
		if w.timeout > 0 {
			_ = w.conn.SetWriteDeadline(time.Now().Add(w.timeout)) // a closed socket fails the write
		}
		var n int
		n, err = w.conn.Write(data[written:min(len(data), written+writeSize)])
		written += n
	}
	return written, err
}

func (l *link) hasEnded() bool {
	select {
	case <-l.ended:
		return true
	default:
		return false
	}
}

// usable is false for a stream that the receiver has closed.
func (l *link) usable() bool { return l.buffer == nil || !l.hasEnded() && !inspectStream(l.raw).closed }

// confirm returns nil once the receiver's system has all that was written, as far as can be known.
func (l *link) confirm(ctx context.Context) error {
	switch {
	case l.failed != nil:
		return l.failed
	case l.buffer == nil:
		return pendingError(l.raw)
	}
	if err := l.buffer.Flush(); err != nil {
		return err
	}
	// No event marks an acknowledgement, so it is polled for.
	left, progressed := 0, time.Now()
	for pause := 20 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		state := inspectStream(l.raw)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case l.hasEnded() && l.endErr != nil:
			return l.endErr
		case state.broken != nil:
			return state.broken
		case state.unacknowledged == 0:
			return nil
		case state.unacknowledged != left:
			left, progressed = state.unacknowledged, time.Now()
		case l.timeout > 0 && time.Since(progressed) > l.timeout:
			return fmt.Errorf("the receiver has not taken the last %d bytes: %w", left, os.ErrDeadlineExceeded)
		}
		time.Sleep(pause)
	}
}

// close ends a link in good order. Closing a socket that has unread input would reset
// the connection, and a receiver may then discard what it has not read yet.
func (l *link) close() {
	if stream, ok := l.conn.(halfCloser); ok && stream.CloseWrite() == nil {
		select {
		case <-l.ended:
		case <-time.After(farewell):
		}
	}
	l.release()
}

// abandon ends a link that has failed. A reset tells the receiver that the last message
// is not whole, but is only safe if nothing delivered earlier can be lost with it.
func (l *link) abandon() {
	if stream, ok := l.raw.(*net.TCPConn); ok && !l.carried {
		_ = stream.SetLinger(0)
	}
	l.release()
}

func (l *link) release() {
	_ = l.raw.Close() // all that matters was confirmed or reported before
	if l.ended != nil {
		<-l.ended
	}
}
