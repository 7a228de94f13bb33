package httpserver

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/spelling"
)

// tlsListener hands over connections once their handshake is done, because only
// then is it known whether they speak HTTP/1.1 and can be tapped.
type tlsListener struct {
	net.Listener
	ctx      context.Context
	stop     context.CancelFunc
	accepted chan accepted
	running  sync.WaitGroup
}

type accepted struct {
	conn net.Conn
	err  error
}

func newTLSListener(inner net.Listener, config *tls.Config, patience time.Duration, log *slog.Logger) *tlsListener {
	l := &tlsListener{Listener: inner, accepted: make(chan accepted)}
	l.ctx, l.stop = context.WithCancel(context.Background())
	handshake := func(conn *tls.Conn) {
		ctx, cancel := context.WithTimeout(l.ctx, patience)
		defer cancel()
		err := conn.HandshakeContext(ctx)
		if err != nil {
			// Anyone can cause this, so it is no bulletin.
			log.Info("TLS handshake failed", "sender", conn.RemoteAddr().String(), "error", err)
		}
		if err != nil || !l.offer(accepted{conn: spelling.Tap(conn)}) {
			_ = conn.Close()
		}
	}
	l.running.Go(func() {
		for l.ctx.Err() == nil {
			if conn, err := inner.Accept(); err != nil {
				l.offer(accepted{err: err})
			} else {
				l.running.Go(func() { handshake(tls.Server(conn, config)) })
			}
		}
	})
	return l
}

func (l *tlsListener) offer(a accepted) bool {
	select {
	case l.accepted <- a:
		return true
	case <-l.ctx.Done():
		return false
	}
}

func (l *tlsListener) Accept() (net.Conn, error) {
	select {
	case a := <-l.accepted:
		return a.conn, a.err
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (l *tlsListener) Close() error {
	l.stop()
	err := l.Listener.Close()
	l.running.Wait()
	return err
}
