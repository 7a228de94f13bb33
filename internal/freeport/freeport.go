// Package freeport finds ports on the loopback address for tests.
package freeport

import (
	"net"
	"os"
	"strconv"
	"sync/atomic"
)

var taken atomic.Int64

// Find returns a port that is free. It comes from below the range that the system hands out, where
// no other socket can come by it before it is used, or while its server is down.
func Find() (port int, err error) {
	const first, span = 20_000, 12_000
	for range 100 {
		// The process id keeps tests that run side by side apart.
		port = first + (os.Getpid()*997+int(taken.Add(1)))%span
		var probe net.Listener
		if probe, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port))); err == nil {
			return port, probe.Close()
		}
	}
	return 0, err
}
