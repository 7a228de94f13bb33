package server

import (
	"net"
	"net/http"
	"net/netip"
	"sync"

	"runnel.example/runnel/internal/auth"
)

// limitConnections closes those past a limit. One network gets an eighth of it, so that
// it cannot shut the others out, unless it is this machine or a proxy.
func limitConnections(limit int, isProxy func(netip.Addr) bool) func(net.Conn, http.ConnState) {
	var mu sync.Mutex
	total, byNetwork := 0, map[string]int{}
	admit := func(from netip.Addr, change int) bool {
		mu.Lock()
		defer mu.Unlock()
		network := auth.Network(from)
		total += change
		if byNetwork[network] += change; byNetwork[network] == 0 {
			delete(byNetwork, network)
		}
		return total <= limit && (byNetwork[network] <= limit/8 || isLoopback(from) || isProxy(from))
	}
	return func(c net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			if !admit(remoteAddress(c), 1) {
				// A TLS connection that has had no handshake closes at once too.
				_ = c.Close()
			}
		case http.StateClosed, http.StateHijacked:
			admit(remoteAddress(c), -1)
		}
	}
}

func remoteAddress(c net.Conn) netip.Addr {
	peer, _ := netip.ParseAddrPort(c.RemoteAddr().String()) // one that does not read is a stranger
	return peer.Addr()
}
