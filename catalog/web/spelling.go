package web

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"iter"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Headers become attributes, whose names are case-sensitive: a flow reads
// ${ETag} or ${x-request-id} as the peer wrote it. net/http keeps only its own
// spelling, so HTTP/1 connections are tapped for the lines of each message's head.

// tappedConn copies what it reads to a recording, while there is one.
type tappedConn struct {
	net.Conn
	mu   sync.Mutex
	head *head
}

// tappedTLSConn also tells net/http about the TLS under it.
type tappedTLSConn struct {
	tappedConn
	state tls.ConnectionState
}

func (c *tappedTLSConn) ConnectionState() tls.ConnectionState { return c.state }

// tapTLS taps a connection whose handshake is done, unless it speaks HTTP/2.
func tapTLS(conn *tls.Conn) net.Conn {
	state := conn.ConnectionState()
	if state.NegotiatedProtocol == "h2" {
		return conn
	}
	return &tappedTLSConn{tappedConn: tappedConn{Conn: conn}, state: state}
}

func (c *tappedConn) tap() *tappedConn { return c }

func tapOf(conn net.Conn) *tappedConn {
	if tapped, ok := conn.(interface{ tap() *tappedConn }); ok {
		return tapped.tap()
	}
	return nil
}

func (c *tappedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.head != nil {
		c.head.add(p[:n])
	}
	return n, err
}

// CloseWrite lets net/http end a refused upload without a reset that would lose the answer.
func (c *tappedConn) CloseWrite() error {
	if conn, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return nil
}

// recordHead records the head of the next message on a connection. It returns
// nil if the connection is not tapped.
func recordHead(conn net.Conn) *head {
	c := tapOf(conn)
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.head = &head{conn: c}
	return c.head
}

// latestHead returns what recordHead last did.
func latestHead(conn net.Conn) *head {
	c := tapOf(conn)
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.head
}

// maxHead bounds a recording. Names after it keep net/http's spelling.
const maxHead = 256 << 10

// head is the start line and the headers of one message. Its connection's lock guards it.
type head struct {
	conn *tappedConn
	text []byte
	done bool
}

func (h *head) add(p []byte) {
	for line := range bytes.Lines(p) {
		if h.done {
			return
		}
		h.text = append(h.text, line...)
		ended := bytes.HasSuffix(h.text, []byte("\n\r\n")) || bytes.HasSuffix(h.text, []byte("\n\n"))
		if ended && bytes.HasPrefix(h.text, []byte("HTTP/1.1 1")) {
			h.text = h.text[:0] // an interim response
			continue
		}
		h.done = ended || len(h.text) > maxHead
	}
}

// names returns the header names as the peer wrote them. h may be nil.
func (h *head) names() (names []string) {
	if h == nil {
		return nil
	}
	h.conn.mu.Lock()
	defer h.conn.mu.Unlock()
	for line := range strings.Lines(string(h.text)) {
		if name, _, ok := strings.Cut(line, ":"); ok {
			names = append(names, name)
		}
	}
	return names
}

// spelled yields each header under the first of its recorded names.
func spelled(header http.Header, names []string, protoMajor int) iter.Seq2[string, []string] {
	originals := make(map[string]string, len(names))
	for _, name := range slices.Backward(names) {
		originals[http.CanonicalHeaderKey(name)] = name
	}
	return func(yield func(string, []string) bool) {
		for name, values := range header {
			if protoMajor == 2 {
				name = strings.ToLower(name)
			}
			if !yield(cmp.Or(originals[name], name), values) {
				return
			}
		}
	}
}
