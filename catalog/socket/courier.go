package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"runnel.example/runnel/component"
)

const (
	// groupBytes is how much is sent before a confirmation, and so how much a failure can repeat.
	groupBytes = 4 << 20
	// refusalWait is how long the first datagrams wait for word that nothing listens.
	refusalWait = 100 * time.Millisecond
)

// message is a FlowFile that is ready to be sent.
type message struct {
	// send writes it. For UDP it makes one write.
	send func(w io.Writer) error
	// sent, if set, is called once it is delivered.
	sent func()
}

// courier sends the batches of a sink.
type courier struct {
	*target
	success *component.Relationship
	// prepare finds all that can be wrong with a FlowFile before any of it is sent. It may keep
	// the bytes in scratch until the next call.
	prepare func(ctx context.Context, f component.FlowFile, scratch *[]byte) (message, error)
	// alone gives each FlowFile a connection of its own.
	alone bool
}

func (c *courier) deliver(ctx context.Context, batch []component.Parcel) error {
	var scratch []byte
	for len(batch) > 0 {
		n, again, err := c.sendGroup(ctx, batch, &scratch)
		if again {
			n, _, err = c.sendGroup(ctx, batch, &scratch)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			c.failAll(ctx, batch, fmt.Errorf("could not send to %s: %w", c.address(), err), &scratch)
			return nil
		}
		batch = batch[n:]
	}
	return nil
}

// failAll fails the rest of a batch at once, so that each FlowFile does not wait for a timeout of its own.
func (c *courier) failAll(ctx context.Context, batch []component.Parcel, cause error, scratch *[]byte) {
	c.proven.Store(false)
	for i := range batch {
		if p := &batch[i]; p.Err == nil {
			if _, p.Err = c.prepare(ctx, p.FlowFile, scratch); p.Err == nil {
				p.Err = cause
			}
		}
	}
	batch[0].Session().Yield()
}

// sendGroup delivers the first n parcels. again is true if a new connection may do better.
func (c *courier) sendGroup(ctx context.Context, batch []component.Parcel, scratch *[]byte) (n int, again bool, err error) {
	var (
		l       *link
		start   int64
		pending []message
	)
	for ; n < len(batch) && err == nil && (l == nil || !c.alone && l.written-start < groupBytes); n++ {
		var m message
		if batch[n].Err == nil {
			m, batch[n].Err = c.prepare(ctx, batch[n].FlowFile, scratch)
		}
		if pending = append(pending, m); batch[n].Err != nil {
			continue
		}
		if l == nil {
			if l, err = c.borrow(ctx); err != nil {
				return 0, false, err
			}
			defer closeWhenDone(ctx, l.raw)()
			start = l.written
		}
		err = m.send(l)
	}
	if l == nil {
		return n, false, nil
	}
	if err == nil {
		err = c.confirm(ctx, l)
	}
	if err != nil {
		l.abandon()
		return 0, l.carried && l.buffer != nil && !errors.Is(err, os.ErrDeadlineExceeded), err
	}
	if l.carried = true; c.alone {
		c.retire(l)
	} else {
		c.giveBack(l)
	}
	c.conclude(batch[:n], pending)
	return n, false, nil
}

func closeWhenDone(ctx context.Context, conn net.Conn) (release func() bool) {
	return context.AfterFunc(ctx, func() { conn.Close() })
}

func (c *courier) confirm(ctx context.Context, l *link) error {
	err := l.confirm(ctx)
	if err == nil && l.buffer == nil && !c.proven.Load() {
		time.Sleep(refusalWait)
		err = l.confirm(ctx)
	}
	return err
}

func (c *courier) conclude(group []component.Parcel, messages []message) {
	c.proven.Store(true)
	event := component.Event{Type: component.Send, URI: c.protocol() + "://" + c.address()}
	for i := range group {
		if p := &group[i]; p.Err == nil {
			p.Route = c.success
			p.Report(event)
			if messages[i].sent != nil {
				messages[i].sent()
			}
		}
	}
}

func bytesMessage(data []byte) message {
	return message{send: func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

func checkDatagram(size int64) error {
	if size > maxDatagram {
		return fmt.Errorf("%d bytes do not fit in a datagram, which holds %d", size, maxDatagram)
	}
	return nil
}

const (
	streamSendingDetails = `A connection that the receiver has closed is replaced before anything is written to it, and what was being sent on one that breaks is sent once more on a new one. ` +
		`On Linux a FlowFile goes to ´success´ only once the receiver's system has acknowledged all of it. ` +
		`TCP cannot show that the receiving program has read it. FlowFiles are confirmed in groups of about 4 MB, so after a failure some may arrive twice, or in part and then whole. ` +
		`Whatever the receiver sends is discarded.`
	datagramSendingDetails = `UDP has no receipt, so ´success´ means that no refusal came back. After the start and after a failure, the first datagrams wait 100 ms for one. ` +
		`A later refusal fails the FlowFiles that are being sent then; those just before may be lost.`
)
