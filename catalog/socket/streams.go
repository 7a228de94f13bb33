package socket

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/catalog/internal/dn"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

const (
	handshakeLimit = 30 * time.Second
	readSize       = 16 << 10
	// handOver is how many messages a connection gives the backlog at once.
	handOver = 256
)

var readBuffers = sync.Pool{New: func() any { return new([readSize]byte) }}

// streams receives messages over TCP.
type streams struct {
	*intake
	workers    *component.Property[int]
	tls        *component.Property[service.TLSProvider]
	clientAuth *component.Property[string]

	// These are set before bind.
	delimiter      []byte
	counts, pooled bool
	idle           time.Duration

	config *tls.Config
	turns  chan struct{}
	// warned is when a faulty message was last logged, in Unix seconds.
	warned atomic.Int64
}

func (r *streams) declareWorkers(s *component.Spec) {
	r.workers = component.Prop(s, "Worker Threads", component.IntBetween(1, 65535),
		"How many connections have their bytes split into messages at the same moment. It does not limit how many are open.").
		Default("2").Formerly("Max Number of TCP Connections")
}

func (r *streams) declareTLS(s *component.Spec) {
	r.tls = component.Prop(s, "SSL Context Service", service.TLS, "Serves TLS with this service's key.").Optional()
	r.clientAuth = component.Prop(s, "Client Auth", component.Choices(listen.Want, listen.Required, listen.None),
		"Whether senders present a certificate. WANT and REQUIRED need a service that says whom to trust.").Default(listen.AuthRequired).When(r.tls)
	listen.GuardTLS(s, r.tls, r.clientAuth)
}

func (r *streams) bind(ctx context.Context, port int) (err error) {
	if r.config, err = listen.TLSConfig(r.tls.Get(), r.clientAuth.Get()); err != nil {
		return err
	}
	listener, err := r.address.TCP(ctx, port)
	if err != nil {
		return err
	}
	r.bound(listener, listener.Addr())
	r.turns = make(chan struct{}, r.workers.Get())
	r.read = func(ctx context.Context, _ component.Inlet) {
		listen.Accept(ctx, listener, r.spec.Log(), func(conn *net.TCPConn) { r.handle(ctx, conn) })
	}
	return nil
}

// halfCloser is a connection that can say that it will send no more.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

func (r *streams) handle(ctx context.Context, raw *net.TCPConn) {
	if size := r.socketBuffer.Get(); size > 0 {
		_ = raw.SetReadBuffer(size) // only a wish
	}
	address, _ := raw.RemoteAddr().(*net.TCPAddr)
	sender := listen.Message{From: plainAddress(address.AddrPort())}
	var conn halfCloser = raw
	if r.config != nil {
		secure := tls.Server(raw, r.config)
		if err := handshake(ctx, secure); err != nil {
			// Anyone can cause this, so it is no bulletin.
			r.spec.Log().Info("TLS handshake failed", "sender", sender.From.String(), "error", err)
			return
		}
		if chain := secure.ConnectionState().PeerCertificates; len(chain) > 0 {
			sender.Client = &listen.Client{Subject: dn.Compact(chain[0].RawSubject), Issuer: dn.Compact(chain[0].RawIssuer)}
		}
		conn = secure
		defer secure.Close()
	}
	// A sender that watches its connection stops at this, so that none of its messages is cut off.
	defer context.AfterFunc(ctx, func() { _ = conn.CloseWrite() })()
	drain := listen.NewDrain(ctx, conn.SetReadDeadline)
	defer drain.Release()
	if r.follow(conn, drain, sender); drain.Expired() {
		r.spec.Log().Warn("cut off a sender that kept sending at the stop", "sender", sender.From.String())
	}
}

func handshake(ctx context.Context, conn *tls.Conn) error {
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), handshakeLimit)
	defer cancel()
	// The sender may have finished its side, and sent data, just before a stop.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(listen.DrainLimit, cancel) })()
	return conn.HandshakeContext(limited)
}

// follow reads a connection to its end. It does not read while the backlog is full.
func (r *streams) follow(conn io.Reader, drain *listen.Drain, sender listen.Message) {
	var buffer []byte
	if r.pooled {
		borrowed := readBuffers.Get().(*[readSize]byte)
		defer readBuffers.Put(borrowed)
		buffer = borrowed[:0]
	} else {
		buffer = make([]byte, 0, readSize)
	}
	frames := framer{delimiter: r.delimiter, limit: r.maxMessage.Get(), counts: r.counts}
	var found []listen.Message
	for {
		if len(buffer) == cap(buffer) {
			buffer = slices.Grow(buffer, len(buffer))
		}
		drain.Arm(r.idle)
		n, err := conn.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		rest := buffer
		for more := n > 0; more; more = len(found) == handOver {
			found, rest = r.split(&frames, rest, sender, found[:0])
			r.put(found)
		}
		if len(rest) < len(buffer) {
			buffer = buffer[:copy(buffer, rest)]
		}
		if err == nil || drain.Interrupted(err) {
			continue
		}
		if len(buffer) > 0 {
			sender.Data, sender.Fault = buffer, frames.last(buffer, errors.Is(err, io.EOF))
			r.put([]listen.Message{sender})
		}
		return
	}
}

func (r *streams) split(frames *framer, data []byte, m listen.Message, found []listen.Message) ([]listen.Message, []byte) {
	r.turns <- struct{}{}
	defer func() { <-r.turns }()
	for len(found) < handOver {
		var used int
		if m.Data, used, m.Fault = frames.next(data); used == 0 {
			break
		}
		// Senders that count octets often add a line end too.
		if data = data[used:]; len(m.Data) > 0 || !r.counts {
			found = append(found, m)
		}
	}
	return found, data
}

func (r *streams) put(messages []listen.Message) {
	for i := range messages {
		if m := &messages[i]; m.Fault != nil {
			if now := time.Now().Unix(); r.warned.Swap(now) != now {
				r.spec.Log().Warn("received a fragment: "+m.Fault.Error(), "sender", m.From.String())
			}
		}
	}
	if len(messages) > 0 {
		r.backlog.Put(messages...)
	}
}

const streamDetails = `Under back pressure it stops reading once its queue is full, which slows the senders and loses nothing. ` +
	`At a stop it closes its side of each connection, reads until the sender has been silent for 50 ms or for 2 seconds at most, and stores it all, back pressure or not. ` +
	`TCP has no receipt for a message, so a crash loses what waited in memory, and it does not start in a stateless group.

At most 10,000 connections are open at once, and a TLS handshake may take 30 seconds. A last message needs no delimiter if the sender closes its connection in good order.`
