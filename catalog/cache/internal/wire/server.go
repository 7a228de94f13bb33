package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"syscall"
	"time"

	"runnel.example/runnel/catalog/cache/internal/table"
	"runnel.example/runnel/catalog/internal/listen"
)

// stall is how long a client may pause in the middle of a request or a reply.
const stall = 30 * time.Second

// Server answers for one table.
type Server struct {
	Table *table.Table
	// IsSet makes it a set server instead of a map server.
	IsSet bool
	// MaxRead bounds a key or a value.
	MaxRead int
	TLS     *tls.Config // or nil
	Log     *slog.Logger
}

// Serve answers until ctx ends. Then it closes the listener and all connections.
func (s *Server) Serve(ctx context.Context, listener *net.TCPListener) {
	listen.Accept(ctx, listener, s.Log, func(socket *net.TCPConn) {
		defer context.AfterFunc(ctx, func() { socket.Close() })()
		var peer stream = socket
		if s.TLS != nil {
			peer = tls.Server(socket, s.TLS)
		}
		if err := s.converse(peer); err != nil && ctx.Err() == nil && !isHangUp(err) {
			s.Log.Warn("A connection was closed.", "client", socket.RemoteAddr(), "error", err)
		}
	})
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
