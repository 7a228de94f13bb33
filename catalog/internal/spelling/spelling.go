// Package spelling keeps the names of HTTP headers as a peer wrote them.
//
// Headers become attributes, whose names are case-sensitive: a flow reads
// ${ETag} or ${x-request-id} as the peer wrote it. net/http keeps only its own
// spelling, so HTTP/1 connections are tapped for the lines of each message's head.
package spelling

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
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// tappedConn copies what it reads to a recording, while there is one.
type tappedConn struct {
	net.Conn
	mu   sync.Mutex
	head *Head
}

// tappedTLSConn also tells net/http about the TLS under it.
type tappedTLSConn struct {
	tappedConn
	state tls.ConnectionState
}

func (c *tappedTLSConn) ConnectionState() tls.ConnectionState { return c.state }

// Tap taps a connection, unless it speaks HTTP/2. Any TLS handshake must be done.
func Tap(conn net.Conn) net.Conn {
	secure, ok := conn.(*tls.Conn)
	if !ok {
		return &tappedConn{Conn: conn}
	}
	state := secure.ConnectionState()
	if state.NegotiatedProtocol == "h2" {
		return conn
	}
	return &tappedTLSConn{tappedConn: tappedConn{Conn: conn}, state: state}
}

// TLS returns the state of the TLS under a tapped connection, or nil.
func TLS(conn net.Conn) *tls.ConnectionState {
	if tapped, ok := conn.(*tappedTLSConn); ok {
		return &tapped.state
	}
	return nil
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

// Record records the head of the next message on a connection. It returns
// nil if the connection is not tapped.
func Record(conn net.Conn) *Head {
	c := tapOf(conn)
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.head = &Head{conn: c}
	return c.head
}

// Latest returns what Record last did.
func Latest(conn net.Conn) *Head {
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

// Head is the start line and the headers of one message. Its connection's lock guards it.
type Head struct {
	conn *tappedConn
	text []byte
	done bool
}

func (h *Head) add(p []byte) {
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

// Names returns the header names as the peer wrote them. h may be nil.
func (h *Head) Names() (names []string) {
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

// Of yields each header under the first of its recorded names.
func Of(header http.Header, names []string, protoMajor int) iter.Seq2[string, []string] {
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

// Text makes an attribute's text of a header's bytes. HTTP allows
// ISO-8859-1 there, and most peers send UTF-8.
func Text(value string) string {
	if !utf8.ValidString(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().String(value) // every byte is a character
	}
	return value
}

// Size is how many bytes headers take in HTTP/1.
func Size(header http.Header) (size int) {
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	return size
}
