package websocket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

const (
	// farewell is how long a peer has to confirm a close.
	farewell = time.Second
	// frameSize is the most that one frame carries, and that a connection keeps for reading.
	frameSize = 256 << 10
)

// peer is one connection.
type peer struct {
	*endpoint
	conn                        *websocket.Conn
	wire                        net.Conn
	session, uri, local, remote string
	// waits changes when the reader starts or ends a wait for a message, and is odd during one.
	waits atomic.Uint64
}

// admit makes a connection known to PutWebSocket. serve must follow.
func (e *endpoint) admit(conn *websocket.Conn, wire net.Conn, session, uri string) *peer {
	p := &peer{endpoint: e, conn: conn, wire: wire, session: session, uri: uri, local: "/" + wire.LocalAddr().String(), remote: "/" + wire.RemoteAddr().String()}
	conn.SetReadLimit(-1) // there is one for each type
	e.mu.Lock()
	defer e.mu.Unlock()
	e.peers[session] = p
	return p
}

func (p *peer) describe(f component.FlowFile, messageType string) {
	f.Set(attrService, p.spec.ID())
	f.Set(attrEndpoint, p.id)
	f.Set(attrLocal, p.local)
	f.Set(attrRemote, p.remote)
	if messageType != "" {
		f.Set(attrType, messageType)
	}
}

// serve takes in messages until the connection or ctx ends.
func (p *peer) serve(ctx context.Context) {
	p.backlog.Put(listen.Message{Note: &event{from: p, to: p.connected}})
	ended, left := make(chan struct{}), make(chan struct{})
	stay := context.AfterFunc(ctx, func() {
		defer close(left)
		p.awaitQuiet(ended)
		p.leave(websocket.StatusGoingAway, "stopping")
	})
	err := p.read()
	close(ended)
	p.mu.Lock()
	delete(p.peers, p.session)
	p.mu.Unlock()
	if !stay() {
		<-left
		return
	}
	switch refused, ok := errors.AsType[refusal](err); {
	case ok:
		p.log.Warn("closed a connection", "peer", p.remote[1:], "reason", refused.reason)
		p.leave(refused.code, refused.reason)
	case errors.Is(err, os.ErrDeadlineExceeded):
		p.leave(websocket.StatusGoingAway, "idle")
	default:
		p.log.Debug("a connection has ended", "peer", p.remote[1:], "reason", err)
		_ = p.conn.CloseNow() // it is broken or closed already
	}
	p.backlog.Put(listen.Message{Note: &event{from: p, to: p.disconnected}})
}

// awaitQuiet lets what is on its way be read, since its sender takes it for delivered.
func (p *peer) awaitQuiet(ended <-chan struct{}) {
	for last := time.Now().Add(listen.DrainLimit); time.Now().Before(last); {
		before := p.waits.Load()
		select {
		case <-ended:
			return
		case <-time.After(listen.Quiet):
		}
		if before%2 == 1 && p.waits.Load() == before {
			return
		}
	}
}

func (p *peer) leave(code websocket.StatusCode, reason string) {
	defer time.AfterFunc(farewell, func() { _ = p.wire.Close() }).Stop()
	_ = p.conn.Close(code, reason) // it is closed, whatever the peer does
}

// refusal is a message that ends its connection.
type refusal struct {
	code   websocket.StatusCode
	reason string
}

func (r refusal) Error() string { return r.reason }

func (p *peer) read() error {
	text, binary := &event{p, p.text, typeText}, &event{p, p.binary, typeBinary}
	var (
		message bytes.Buffer
		limited io.LimitedReader
	)
	for {
		p.waits.Add(1)
		kind, reader, err := p.conn.Reader(context.Background())
		p.waits.Add(1)
		if err != nil {
			return err
		}
		note, limit := text, p.maxText
		if kind == websocket.MessageBinary {
			note, limit = binary, p.maxBinary
		}
		limited = io.LimitedReader{R: reader, N: limit.Get() + 1}
		switch _, err := message.ReadFrom(&limited); {
		case err != nil:
			return err
		case limited.N == 0:
			return refusal{websocket.StatusMessageTooBig, fmt.Sprintf("a message is larger than the %s of %d bytes", limit.Name(), limit.Get())}
		case note == text && !utf8.Valid(message.Bytes()):
			return refusal{websocket.StatusInvalidFramePayloadData, "a text message is not UTF-8"}
		}
		p.backlog.Put(listen.Message{Data: message.Bytes(), Note: note})
		if message.Reset(); message.Cap() > frameSize {
			message = bytes.Buffer{}
		}
	}
}

var frames = sync.Pool{New: func() any { return new([frameSize]byte) }}

// send sends content as one message. A message cannot be taken back, so an error ends the connection.
func (p *peer) send(ctx context.Context, kind websocket.MessageType, f component.FlowFile) (err error) {
	stalled := time.AfterFunc(httpserver.Stall, func() { _ = p.wire.Close() })
	defer func() {
		if !stalled.Stop() && err != nil {
			err = fmt.Errorf("the peer read nothing for %v", httpserver.Stall)
		}
		if err != nil {
			_ = p.wire.Close() // its reader reports the end
		}
	}()
	if f.Size() <= frameSize {
		content, err := f.Bytes(frameSize)
		if err != nil {
			return err
		}
		return p.conn.Write(ctx, kind, content)
	}
	out, err := p.conn.Writer(ctx, kind)
	if err != nil {
		return err
	}
	frame := frames.Get().(*[frameSize]byte)
	defer frames.Put(frame)
	for content, left := f.Open(), f.Size(); left > 0; left -= frameSize {
		piece := frame[:min(left, frameSize)]
		if _, err := io.ReadFull(content, piece); err != nil {
			return err
		}
		if _, err := out.Write(piece); err != nil {
			return err
		}
		stalled.Reset(httpserver.Stall)
	}
	return out.Close()
}
