package wire

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"runnel.example/runnel/catalog/cache/internal/table"
)

const (
	maxConnections = 4096
	// stall is how long a client may pause in the middle of a request or a reply.
	stall = 30 * time.Second
)

// Server answers for one table.
type Server struct {
	Table *table.Table
	// IsSet makes it a set server instead of a map server.
	IsSet bool
	// MaxRead bounds a key or a value.
	MaxRead int
	Log     *slog.Logger
}

// Serve answers until ctx ends. Then it closes the listener and all connections.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var serving sync.WaitGroup
	defer serving.Wait()
	var open atomic.Int32
	context.AfterFunc(ctx, func() { listener.Close() })
	for {
		conn, err := listener.Accept()
		switch {
		case err != nil && ctx.Err() != nil:
			return
		case err != nil: // such as too many open files, which may pass
			s.Log.Error("A connection could not be accepted.", "error", err)
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		case open.Load() >= maxConnections:
			s.Log.Warn("A connection was refused, because too many are open.", "client", conn.RemoteAddr(), "limit", maxConnections)
			conn.Close()
		default:
			open.Add(1)
			serving.Go(func() {
				defer open.Add(-1)
				defer conn.Close()
				defer context.AfterFunc(ctx, func() { conn.Close() })()
				if err := s.converse(conn); err != nil && ctx.Err() == nil && !isHangUp(err) {
					s.Log.Warn("A connection was closed.", "client", conn.RemoteAddr(), "error", err)
				}
			})
		}
	}
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
