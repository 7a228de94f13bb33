package socket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// reportPeriod is how often drops are looked for while datagrams arrive.
const reportPeriod = time.Second

// datagrams receives messages over UDP.
type datagrams struct {
	*intake
	// keepsLarge passes on a datagram that is too large, as faulty, instead of dropping it.
	keepsLarge bool
	// allowed, unless it is nil, is the only senders.
	allowed []netip.AddrPort

	conn           *net.UDPConn
	traffic        chan struct{}
	noRoom, tooBig atomic.Int64
	systemDrops    uint32 // as last reported
}

// sendingHost is the properties that restrict a listener to one sender.
type sendingHost struct {
	host *component.Property[string]
	port *component.Property[int]
}

func declareSendingHost(s *component.Spec) sendingHost {
	var only sendingHost
	only.host = component.Prop(s, "Sending Host", component.NonEmpty, "Datagrams from other hosts are ignored. A name is looked up at the start.").Optional().Environment()
	only.port = component.Prop(s, "Sending Host Port", component.Port, "Datagrams from other ports of the Sending Host are ignored.").Optional().Environment()
	s.Validate(func() error {
		if only.host.IsSet() != only.port.IsSet() {
			return only.host.Invalidf("must be set together with %q", only.port.Name())
		}
		return nil
	})
	return only
}

func (only sendingHost) resolve(ctx context.Context) (allowed []netip.AddrPort, _ error) {
	if !only.host.IsSet() {
		return nil, nil
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", only.host.Get())
	if err != nil {
		return nil, fmt.Errorf("the Sending Host was not found: %w", err)
	}
	for _, address := range addresses {
		allowed = append(allowed, netip.AddrPortFrom(address.Unmap(), uint16(only.port.Get())))
	}
	return allowed, nil
}

func (r *datagrams) bind(ctx context.Context, port int) (err error) {
	if r.conn, err = r.address.UDP(ctx, port); err != nil {
		return err
	}
	r.bound(r.conn, r.conn.LocalAddr())
	if size := r.socketBuffer.Get(); size > 0 {
		_ = r.conn.SetReadBuffer(size) // only a wish
	}
	r.traffic = make(chan struct{}, 1)
	r.read = func(ctx context.Context, in component.Inlet) {
		var reporting sync.WaitGroup
		reporting.Go(func() { r.watchDrops(ctx, in) })
		r.follow(ctx)
		reporting.Wait()
		r.reportDrops(ctx, in)
	}
	return nil
}

func (r *datagrams) follow(ctx context.Context) {
	drain := listen.NewDrain(ctx, r.conn.SetReadDeadline)
	defer drain.Release()
	buffer, limit := make([]byte, 1<<16), r.maxMessage.Get()
	for {
		drain.Arm(0)
		n, from, err := r.conn.ReadFromUDPAddrPort(buffer)
		switch {
		case err == nil:
		case drain.Interrupted(err):
			continue
		case ctx.Err() != nil || errors.Is(err, net.ErrClosed):
			if drain.Expired() {
				r.spec.Log().Warn("datagrams were still arriving at the stop")
			}
			return
		default:
			r.spec.Log().Warn("could not receive a datagram", "error", err)
			time.Sleep(listen.Quiet)
			continue
		}
		m := listen.Message{From: plainAddress(from), Data: buffer[:n]}
		if n > limit {
			m.Fault = errTooLong
		}
		switch {
		case r.allowed != nil && !slices.Contains(r.allowed, m.From):
		case m.Fault != nil && !r.keepsLarge:
			r.tooBig.Add(1)
		case r.backlog.Offer(m):
		case ctx.Err() != nil: // back pressure holds no more
			r.backlog.Put(m)
		default:
			r.noRoom.Add(1)
		}
		select {
		case r.traffic <- struct{}{}:
		default:
		}
	}
}

func (r *datagrams) watchDrops(ctx context.Context, in component.Inlet) {
	for {
		select {
		case <-r.traffic:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(reportPeriod):
			r.reportDrops(ctx, in)
		case <-ctx.Done():
			return
		}
	}
}

func (r *datagrams) reportDrops(ctx context.Context, in component.Inlet) {
	var bySystem int64
	if total, known := droppedBySystem(r.conn); known {
		bySystem, r.systemDrops = int64(total-r.systemDrops), total
	}
	noRoom, tooBig := r.noRoom.Swap(0), r.tooBig.Swap(0)
	dropped := noRoom + tooBig + bySystem
	if dropped == 0 {
		return
	}
	report := func(count int64, why string) {
		if count > 0 {
			r.spec.Log().Warn("dropped datagrams, because "+why, "count", count)
		}
	}
	report(noRoom, "the flow did not take them and the message queue was full")
	report(tooBig, "they were larger than the Receive Buffer Size")
	report(bySystem, "the system's socket buffer was full; raise Max Size of Socket Buffer, and net.core.rmem_max with it")
	// If the store fails, the engine says so, and the log has the numbers.
	_ = in.Keep(context.WithoutCancel(ctx), func(s component.Session) error {
		s.Count(countDropped, dropped)
		return nil
	})
}

const datagramDetails = `UDP cannot slow its senders. Under back pressure datagrams wait in the message queue, and once that is full they are dropped. ` +
	`Each second with drops gives a warning with their number and cause, and adds to the counter ´Messages Dropped´. ` +
	`On Linux that includes what the kernel dropped; it grants no larger socket buffer than ´net.core.rmem_max´. ` +
	`A stop stores all that has arrived, back pressure or not. A crash loses what waited in memory. It does not start in a stateless group.`
