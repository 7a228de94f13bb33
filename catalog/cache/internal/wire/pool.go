package wire

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"runnel.example/runnel/component/service"
)

const (
	maxIdle = 64
	// idleLife is short enough that a firewall has not forgotten the connection.
	idleLife = time.Minute
	// startGrace is how long a closed port is tried, since its server may be starting with the same flow.
	startGrace = 2 * time.Second
	// maxReply bounds one value.
	maxReply = 1 << 30
)

// Pool is the connections to one server. It is safe for concurrent use.
type Pool struct {
	Address string
	TLS     *tls.Config // or nil
	// Timeout bounds connecting, and each silence of the server.
	Timeout time.Duration

	// refusedSince is when the port was first found closed since it was last open, or nil.
	refusedSince atomic.Pointer[time.Time]
	mu           sync.Mutex
	idle         []*conn
}

type conn struct {
	reader
	stream  net.Conn
	socket  *net.TCPConn
	timeout time.Duration
	version int
	request message
	used    time.Time
}

// Close closes the connections, of which none may be in use.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.stream.Close()
	}
	p.idle = nil
}

// with lends out a connection. version is the one to propose if it must be made.
func (p *Pool) with(ctx context.Context, version int, use func(*conn)) error {
	c, err := p.take(ctx)
	if err != nil {
		return fmt.Errorf("the cache server at %s cannot be reached: %w", p.Address, err)
	}
	keep := context.AfterFunc(ctx, func() { c.socket.Close() })
	if c.version == 0 {
		c.greet(version)
	}
	if c.err == nil {
		use(c)
	}
	if err = c.err; keep() && err == nil {
		p.giveBack(c)
		return nil
	}
	c.socket.Close()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("the cache server at %s did not answer within %s", p.Address, p.Timeout)
	case isHangUp(err) && c.version == 0:
		return fmt.Errorf("the cache server at %s closed the connection at once; check that both sides use TLS or neither", p.Address)
	case isHangUp(err):
		return fmt.Errorf("%w: %s does that when it stops, when it is the other kind of cache, and for an entry over its Maximum Read Size", service.ErrCacheRefused, p.Address)
	}
	return fmt.Errorf("the cache server at %s: %w", p.Address, err)
}

func (p *Pool) take(ctx context.Context) (*conn, error) {
	for {
		p.mu.Lock()
		last := len(p.idle) - 1
		if last < 0 {
			p.mu.Unlock()
			return p.connect(ctx)
		}
		c := p.idle[last]
		p.idle[last], p.idle = nil, p.idle[:last]
		p.mu.Unlock()
		if time.Since(c.used) < idleLife && c.isQuiet() {
			return c, nil
		}
		c.socket.Close()
	}
}

func (p *Pool) giveBack(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.used = time.Now(); len(p.idle) < maxIdle {
		p.idle = append(p.idle, c)
	} else {
		c.socket.Close()
	}
}

func (p *Pool) connect(ctx context.Context) (*conn, error) {
	dialer := net.Dialer{Timeout: p.Timeout}
	socket, err := dialer.DialContext(ctx, "tcp", p.Address)
	for errors.Is(err, syscall.ECONNREFUSED) {
		since := cmp.Or(p.refusedSince.Load(), new(time.Now()))
		if p.refusedSince.Store(since); time.Since(*since) >= min(startGrace, p.Timeout) {
			break
		}
		time.Sleep(20 * time.Millisecond)
		socket, err = dialer.DialContext(ctx, "tcp", p.Address)
	}
	if err != nil {
		return nil, err
	}
	p.refusedSince.Store(nil)
	c := &conn{stream: socket, socket: socket.(*net.TCPConn), timeout: p.Timeout}
	if p.TLS != nil {
		c.stream = tls.Client(socket, p.TLS)
	}
	c.reader = reader{in: bufio.NewReaderSize(c, bufferSize), limit: maxReply, limitName: "the limit"}
	return c, nil
}

// isQuiet is false once the server has closed the connection. Finding that out by
// sending would leave it unknown whether the request was carried out.
func (c *conn) isQuiet() (quiet bool) {
	raw, err := c.socket.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		_, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK|syscall.MSG_DONTWAIT)
		quiet = errors.Is(err, syscall.EAGAIN)
	}) == nil && quiet
}

// extend gives both directions more time, since either may wait on the other.
func (c *conn) extend() error { return c.socket.SetDeadline(time.Now().Add(c.timeout)) }

func (c *conn) Read(p []byte) (int, error) {
	if err := c.extend(); err != nil {
		return 0, err
	}
	return c.stream.Read(p)
}

// send writes the request and empties it.
func (c *conn) send() (err error) {
	const piece = 16 * bufferSize
	for rest := c.request; len(rest) > 0 && err == nil; rest = rest[min(piece, len(rest)):] {
		if err = c.extend(); err == nil {
			_, err = c.stream.Write(rest[:min(piece, len(rest))])
		}
	}
	if c.request = c.request[:0]; cap(c.request) > 2*piece {
		c.request = nil
	}
	return err
}

func (c *conn) greet(version int) {
	c.request = append(c.request, magic...)
	for c.err == nil {
		c.request.putInt(version)
		c.err = c.send()
		switch c.next(1)[0] {
		case accepted:
			c.version = version
			return
		case otherVersion:
			older := c.int()
			if older < firstVersion || older >= version {
				c.fail("it wants version %d of the protocol", older)
			}
			version = min(older, newestVersion)
		case aborted:
			c.fail("it refused version %d of the protocol", version)
		default:
			c.fail("it does not speak the cache protocol, or it uses TLS and this client does not")
		}
	}
}

// exchange sends n requests without waiting, and reads the reply to each.
func (c *conn) exchange(n int, write, read func(i int)) {
	sendAll := func() (err error) {
		for i := 0; i < n && err == nil; i++ {
			if write(i); len(c.request) >= bufferSize || i == n-1 {
				err = c.send()
			}
		}
		return err
	}
	sent := make(chan error, 1)
	if n == 1 {
		sent <- sendAll()
	} else { // the server stops reading while its replies are not read
		go func() { sent <- sendAll() }()
	}
	for i := 0; i < n && c.err == nil; i++ {
		read(i)
	}
	if c.err != nil {
		c.socket.Close()
	}
	c.err = cmp.Or(c.err, <-sent)
}
