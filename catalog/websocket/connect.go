package websocket

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/component"
)

const headerPrefix = "header."

// Connect is the processor ConnectWebSocket.
var Connect = component.Listener(processorPackage+"ConnectWebSocket", "Keeps a connection to a WebSocket server, and makes a FlowFile of each message.",
	func(s *component.Spec) component.ListenFunc {
		service := component.Prop(s, "WebSocket Client Controller Service", component.ServiceOf[*client](clientAPI), "Says where to connect.").Formerly("websocket-client-controller-service")
		id := component.Prop(s, "WebSocket Client Id", component.NonEmpty, "Tells this processor from others that use the service.").Formerly("websocket-client-id")
		to := declareReceiver(s)
		success := s.Relationship("success", "Incoming FlowFiles for which a connection was made.").AutoTerminated()
		s.Failure("failure", "Incoming FlowFiles for which none could be.").AutoTerminated()
		s.Reads(headerPrefix+"*", "Each becomes a header of the handshake, such as `header.Sec-WebSocket-Protocol`.")
		s.Serial()
		s.Tags("websocket", "subscribe", "consume", "listen")
		s.Details("With no incoming connection it connects when it starts. With one, each FlowFile closes the present session and opens another, with its attributes; after a restart there is none until the next FlowFile.\n\n" +
			"A connection that is lost is made again for as long as the processor runs, under the same session id. Each time gives a FlowFile on `connected`, from which PutWebSocket can subscribe again.\n\n" +
			receivingDetails + "\n\nTested with Python's websockets and with ListenWebSocket.")

		var c connector
		s.OnStart(func(context.Context) (err error) {
			c.client = service.Get()
			c.endpoint, err = openEndpoint(c.client.common, id.Get(), to, s.Log())
			return err
		})
		s.OnStop(func() error {
			c.endpoint.close()
			return nil
		})
		s.WithInput(func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			return success, c.switchTo(ctx, f)
		})
		return func(ctx context.Context, in component.Inlet) error {
			if !in.HasInput() {
				k, err := c.client.prepare(nil)
				if err != nil {
					return err
				}
				c.endpoint.users.Go(func() { c.keep(c.endpoint.life, k, uuid.NewString(), nil) })
			}
			c.endpoint.run(ctx, in)
			return nil
		}
	}).In(processorBundle)

// connector has the one session of a ConnectWebSocket.
type connector struct {
	client   *client
	endpoint *endpoint
	// hangUp, if not nil, ends the session that a FlowFile opened, and waits for that.
	hangUp func()
}

func (c *connector) switchTo(ctx context.Context, f component.FlowFile) error {
	k, err := c.client.prepare(f)
	if err != nil {
		return err
	}
	e := c.endpoint
	stopping := component.Retry(errors.New("the processor is stopping"))
	if !e.enter() {
		return stopping
	}
	defer e.users.Done()
	if c.hangUp != nil {
		c.hangUp()
	}
	life, end := context.WithCancel(e.life)
	var keeping sync.WaitGroup
	c.hangUp = func() {
		end()
		keeping.Wait()
	}
	defer context.AfterFunc(ctx, end)()
	conn, wire, err := c.client.dial(life, k)
	if err != nil && life.Err() != nil {
		return stopping
	} else if err != nil {
		return err
	}
	first := e.admit(conn, wire, uuid.NewString(), k.shown)
	keeping.Add(1)
	e.users.Go(func() {
		defer keeping.Done()
		c.keep(life, k, first.session, first)
	})
	return nil
}

// keep keeps a session connected until ctx ends. p is its first connection, or nil.
func (c *connector) keep(ctx context.Context, k *call, session string, p *peer) {
	for ; ; p = nil {
		if p == nil {
			if conn, wire, err := c.client.dial(ctx, k); err == nil {
				p = c.endpoint.admit(conn, wire, session, k.shown)
			} else if ctx.Err() == nil {
				c.endpoint.log.Warn("will try to connect again", "error", err)
			}
		}
		next := time.Now().Add(c.client.interval.Get())
		if p != nil {
			p.serve(ctx)
		}
		if !sleep(ctx, time.Until(next)) {
			return
		}
	}
}
