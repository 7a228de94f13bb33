package dbpool

import (
	"context"
	"net"
	"time"
)

// dial opens a connection that closes when a read has waited for silence, unless that is 0.
func dial(ctx context.Context, network, address string, silence time.Duration) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil || silence == 0 {
		return conn, err
	}
	return impatient{conn, silence}, nil
}

// impatient leaves the connection's deadlines to the driver, which cancels with them.
type impatient struct {
	net.Conn
	silence time.Duration
}

func (c impatient) Read(p []byte) (int, error) {
	defer time.AfterFunc(c.silence, func() { _ = c.Close() }).Stop() // the read reports it
	return c.Conn.Read(p)
}
