package websocket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/coder/websocket"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"runnel.example/runnel/component"
)

// Put is the processor PutWebSocket.
var Put = component.Transform(processorPackage+"PutWebSocket", "Sends the content as a message on a connection of ListenWebSocket or ConnectWebSocket.",
	func(s *component.Spec) component.TransformFunc {
		v := sender{spec: s}
		v.session = component.Expr(s, "WebSocket Session Id", component.String, "The connection to send on. If it comes out empty, every connection of the endpoint gets the message.").
			Default("${" + attrSession + "}").Formerly("websocket-session-id")
		v.service = component.Expr(s, "WebSocket Controller Service Id", component.NonEmpty, "The id of the server or client service.").
			Default("${"+attrService+"}").Formerly("websocket-controller-service-id", "WebSocket ControllerService Id")
		v.endpoint = component.Expr(s, "WebSocket Endpoint Id", component.NonEmpty, "The Server URL Path or the WebSocket Client Id.").
			Default("${" + attrEndpoint + "}").Formerly("websocket-endpoint-id")
		v.messageType = component.Expr(s, "WebSocket Message Type", component.NewKind("text", func(text string) (string, error) {
			if text != typeText && text != typeBinary {
				return "", errors.New("must be TEXT or BINARY")
			}
			return text, nil
		}), "`TEXT`, for content in UTF-8, or `BINARY`.").Default(typeText).Formerly("websocket-message-type")
		success := s.Relationship("success", "FlowFiles that were written to a connection.")
		s.Failure("failure", "FlowFiles that reached no connection, unchanged.")
		describeSession(s)
		s.Writes(attrFailure, "Why it was not sent.")
		s.Serial()
		s.Tags("websocket", "publish", "send")
		s.Details("WebSocket has no acknowledgement, so success does not mean that the peer has read the message. Content of any size is streamed. " +
			"A peer that reads nothing for 30 seconds is disconnected. A message for all succeeds if one peer gets it, and fails if none is connected.\n\nTested with Python's websockets.")
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			if err := v.send(ctx, f); err != nil {
				return nil, &component.Failure{Err: err, Attributes: map[string]string{attrFailure: err.Error()}}
			}
			return success, nil
		}
	}).In(processorBundle)

type sender struct {
	spec                                    *component.Spec
	session, service, endpoint, messageType *component.Expression[string]
}

func (v *sender) send(ctx context.Context, f component.FlowFile) error {
	session, sessionErr := v.session.Eval(f)
	service, serviceErr := v.service.Eval(f)
	id, endpointErr := v.endpoint.Eval(f)
	messageType, typeErr := v.messageType.Eval(f)
	if err := errors.Join(sessionErr, serviceErr, endpointErr, typeErr); err != nil {
		return err
	}
	e := findEndpoint(func(e *endpoint) bool { return e.id == id && e.spec.ID() == service })
	if e == nil {
		return fmt.Errorf("no running processor has the endpoint %q of the service %q", id, service)
	}
	kind := websocket.MessageBinary
	if messageType == typeText {
		if err := checkText(f); err != nil {
			return err
		}
		kind = websocket.MessageText
	}
	var (
		reached bool
		failed  error
	)
	for _, p := range e.find(session) {
		if err := p.send(ctx, kind, f); err != nil {
			failed = fmt.Errorf("cannot send to %s: %w", p.remote[1:], err)
		} else if !reached {
			reached = true
			p.describe(f, messageType)
			f.Report(component.Event{Type: component.Send, URI: p.uri})
		}
	}
	switch {
	case reached && failed != nil:
		v.spec.Log().Warn("a message did not reach every peer", "error", failed)
	case failed != nil:
		return failed
	case !reached && session == "":
		return fmt.Errorf("no peer is connected to %q", id)
	case !reached:
		return fmt.Errorf("the session %q is not connected", session)
	}
	if session != "" {
		f.Set(attrSession, session)
	}
	return nil
}

var errNotText = errors.New("the content is not UTF-8; convert it, or set WebSocket Message Type to BINARY")

func checkText(f component.FlowFile) error {
	if f.Size() <= frameSize {
		content, err := f.Bytes(frameSize)
		if err == nil && !utf8.Valid(content) {
			return errNotText
		}
		return err
	}
	_, err := io.Copy(io.Discard, transform.NewReader(f.Open(), encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return errNotText
	}
	return err
}
