package socket

import (
	"context"
	"io"
	"net"
	"net/netip"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// The counters of listeners.
const (
	countReceived  = "Messages Received"
	countSucceeded = "FlowFiles Transferred to Success"
	countDropped   = "Messages Dropped"
)

// batchLinger is how long a batch that is not full waits for another message.
const batchLinger = 20 * time.Millisecond

// intake is what all listeners have: a port, and a backlog between it and the flow.
type intake struct {
	spec                                 *component.Spec
	address                              *listen.Address
	maxMessage, maxWaiting, socketBuffer *component.Property[int]

	// port is the one that is bound.
	port    string
	socket  io.Closer
	backlog *listen.Backlog
	read    func(ctx context.Context, in component.Inlet)
}

func declareIntake(s *component.Spec) *intake {
	t := &intake{spec: s, address: listen.DeclareAddressOrInterface(s)}
	listen.KeepOutOfStatelessGroups(s)
	s.OnStop(func() error {
		if t.socket != nil {
			_ = t.socket.Close() // it is closed already, unless the listener never ran
		}
		return nil
	})
	return t
}

func (t *intake) declareSizes(s *component.Spec) {
	t.maxMessage = component.Prop(s, "Receive Buffer Size", messageSize, "The size of the largest message.").Default("65507 B")
	t.maxWaiting = component.Prop(s, "Max Size of Message Queue", component.PositiveInt,
		"How many messages may wait in memory to be stored. They take 32 MB at most.").Default("10000")
	t.socketBuffer = component.Prop(s, "Max Size of Socket Buffer", bufferSize,
		"The receive buffer to ask the system for, which may grant less. With 0 B the system chooses.").Default("1 MB")
}

func declarePort(s *component.Spec, name string) *component.Property[int] {
	return component.Prop(s, name, component.Port, "The port to listen on. With 0 the system picks one, which is logged.").Environment()
}

func (t *intake) bound(socket io.Closer, address net.Addr) {
	t.socket = socket
	_, t.port, _ = net.SplitHostPort(address.String()) // the address of a socket always has both
	t.spec.Log().Info("listening", "address", address.String())
}

type storeFunc = func(ctx context.Context, s component.Session, messages []listen.Message) error

// serve runs the listener that an OnStart hook has bound.
func (t *intake) serve(ctx context.Context, in component.Inlet, batchSize int, linger time.Duration, store storeFunc) error {
	t.backlog = listen.NewBacklog(listen.BacklogOptions{
		Capacity: t.maxWaiting.Get(), BatchSize: batchSize, Linger: linger, Store: store, Log: t.spec.Log(),
	})
	t.backlog.Run(ctx, in, func() { t.read(ctx, in) })
	return nil
}

// origin is the texts that name a sender. They are kept while the sender stays the same.
type origin struct {
	// scheme is that of the transit URI, and slash what some processors put before the host, as NiFi does.
	scheme, slash   string
	from            netip.AddrPort
	host, port, uri string
}

func (o *origin) set(from netip.AddrPort, listening string) {
	if from.Addr() != o.from.Addr() {
		host := from.Addr().String()
		o.host, o.uri = o.slash+host, o.scheme+"://"+net.JoinHostPort(host, listening)
	}
	if from != o.from {
		o.from, o.port = from, strconv.Itoa(int(from.Port()))
	}
}

// create starts a FlowFile with the content of some messages.
func (o *origin) create(s component.Session, messages []listen.Message, delimiter []byte) component.FlowFile {
	f := s.Create()
	w := f.Write() // it keeps its first error, which fails the unit
	for i := range messages {
		if i > 0 {
			_, _ = w.Write(delimiter)
		}
		_, _ = w.Write(messages[i].Data)
	}
	f.Report(component.Event{Type: component.Receive, URI: o.uri})
	return f
}

func plainAddress(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}
