package socket

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// target is a receiver, and the links to it that no task is using.
type target struct {
	host             *component.Property[string]
	port, sendBuffer *component.Property[int]
	idle, timeout    *component.Property[time.Duration]
	tls              *component.Property[service.TLSProvider] // nil if there is no such property
	protocol         func() string

	// proven is true while the last delivery has succeeded.
	proven  atomic.Bool
	mu      sync.Mutex
	spare   []*link
	closing sync.WaitGroup
}

// declareTarget declares Hostname. The other properties follow in each processor's own order.
func declareTarget(s *component.Spec, protocol func() string) *target {
	t := &target{protocol: protocol}
	t.host = component.Prop(s, "Hostname", component.NonEmpty, "The receiver's name or IP address. A name is looked up for each new connection.").Default("localhost").Environment()
	s.Verify("Reach the receiver", t.verify)
	s.OnStop(func() error {
		t.mu.Lock()
		for _, l := range t.spare {
			t.retire(l)
		}
		t.spare = nil
		t.mu.Unlock()
		t.closing.Wait()
		return nil
	})
	return t
}

func (t *target) declareSocket(s *component.Spec) {
	t.port = component.Prop(s, "Port", component.Port, "The receiver's port.").Environment()
	t.sendBuffer = component.Prop(s, "Max Size of Socket Send Buffer", bufferSize,
		"The send buffer to ask the system for, which may grant less. With 0 B the system chooses.").Default("1 MB")
}

func (t *target) declareTimes(s *component.Spec, idle string) {
	t.idle = component.Prop(s, "Idle Connection Expiration", component.Duration, "A connection that is unused for this long is closed. With 0, none is.").Default(idle).Environment()
	t.timeout = component.Prop(s, "Timeout", component.Duration, "The longest wait to connect, and for a TCP receiver to take more data. With 0 there is no limit.").
		Optional().Default("10 seconds").Environment()
}

func (t *target) declareTLS(s *component.Spec) {
	t.tls = component.Prop(s, "SSL Context Service", service.TLS, "Sends over TLS. The receiver's certificate must be trusted, and be for the Hostname.").Optional()
}

func (t *target) address() string { return net.JoinHostPort(t.host.Get(), strconv.Itoa(t.port.Get())) }

func (t *target) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	l, err := t.dial(ctx)
	if err != nil {
		return "", err
	}
	defer l.close()
	if t.protocol() == overUDP {
		return fmt.Sprintf("There is a route to %s. UDP cannot tell whether anything listens there.", l.raw.RemoteAddr()), nil
	}
	return fmt.Sprintf("Connected to %s. Nothing was sent.", l.raw.RemoteAddr()), nil
}

func (t *target) dial(ctx context.Context) (*link, error) {
	if timeout := t.timeout.Get(); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	raw, err := connect(ctx, strings.ToLower(t.protocol()), t.address())
	if err != nil {
		return nil, err
	}
	if size := t.sendBuffer.Get(); size > 0 {
		_ = raw.(interface{ SetWriteBuffer(int) error }).SetWriteBuffer(size) // only a wish
	}
	if t.tls == nil || !t.tls.IsSet() {
		return newLink(raw, raw, t.timeout.Get()), nil
	}
	config := t.tls.Get().ClientConfig()
	config.ServerName = t.host.Get()
	admitted := watchAdmission(config)
	secure := tls.Client(raw, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		raw.Close()
		return nil, fmt.Errorf("the TLS handshake failed: %w", err)
	}
	l := newLink(raw, secure, t.timeout.Get())
	if admitted.asked && secure.ConnectionState().Version >= tls.VersionTLS13 {
		if err := admitted.await(l); err != nil {
			l.abandon()
			return nil, fmt.Errorf("the TLS handshake failed: %w", err)
		}
	}
	return l, nil
}

// connect prefers IPv4 for UDP, where nothing shows which of a name's addresses works.
func connect(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	if network == "udp" {
		if conn, err := dialer.DialContext(ctx, "udp4", address); err == nil {
			return conn, nil
		}
	}
	return dialer.DialContext(ctx, network, address)
}

// borrow returns a link that is not known to be dead.
func (t *target) borrow(ctx context.Context) (*link, error) {
	t.mu.Lock()
	for len(t.spare) > 0 {
		l := t.spare[len(t.spare)-1]
		if t.spare = t.spare[:len(t.spare)-1]; l.usable() {
			t.mu.Unlock()
			return l, nil
		}
		t.retire(l)
	}
	t.mu.Unlock()
	return t.dial(ctx)
}

func (t *target) giveBack(l *link) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch t.spare = append(t.spare, l); {
	case l.expiry != nil:
		l.expiry.Reset(t.idle.Get())
	case t.idle.Get() > 0:
		l.expiry = time.AfterFunc(t.idle.Get(), func() { t.expire(l) })
	}
}

func (t *target) expire(l *link) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.Index(t.spare, l); at >= 0 {
		t.spare = slices.Delete(t.spare, at, at+1)
		t.retire(l)
	}
}

// retire closes a link without waiting for its receiver.
func (t *target) retire(l *link) {
	if l.expiry != nil {
		l.expiry.Stop()
	}
	t.closing.Go(l.close)
}
