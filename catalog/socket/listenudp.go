package socket

import (
	"context"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
)

const attrUDPSender, attrUDPPort = "udp.sender", "udp.port"

func describeUDP(s *component.Spec) {
	s.Writes(attrUDPSender, "The sender's IP address after a slash, as in `/192.0.2.7`.")
	s.Writes(attrUDPPort, "The port that is listened on.")
}

// ListenUDP makes FlowFiles of datagrams.
var ListenUDP = component.Listener(standard+"ListenUDP", "Makes FlowFiles of the UDP datagrams that are sent to a port.",
	func(s *component.Spec) component.ListenFunc {
		s.Tags("listen", "udp", "ingest", "socket")
		s.Details(prose.Markdown(datagramDetails,
			`A datagram over the Receive Buffer Size is dropped and reported in the same way; with the default, none over IPv4 is. An empty one makes no FlowFile.`,
			`Tested with PutUDP and util-linux's ´logger´.`))
		r, batches := &datagrams{intake: declareIntake(s)}, new(batching)
		port := declarePort(s, "Port")
		r.declareSizes(s)
		batches.declareCharset(s, "That of the delimiter. Datagrams are stored as they came.")
		batches.declare(s, "Batching Message Delimiter", "What stands between the datagrams of a batch.")
		batches.text.Formerly("Message Delimiter")
		only := declareSendingHost(s)
		describeUDP(s)
		attrSenderPort := s.Writes("udp.sender.port", "The port that the first datagram came from.")
		success := s.Relationship("success", "What was received.")

		s.OnStart(func(ctx context.Context) (err error) {
			if r.allowed, err = only.resolve(ctx); err != nil {
				return err
			}
			return r.bind(ctx, port.Get())
		})
		from := &origin{scheme: "udp", slash: "/"}
		describe := func(f component.FlowFile, _ *listen.Message) *component.Relationship {
			f.Set(attrUDPSender, from.host)
			f.Set(attrSenderPort, from.port)
			f.Set(attrUDPPort, r.port)
			return success
		}
		return func(ctx context.Context, in component.Inlet) error {
			return r.serve(ctx, in, batches.size.Get(), batchLinger, func(_ context.Context, s component.Session, messages []listen.Message) error {
				return batches.emit(s, r.intake, from, messages, success, describe)
			})
		}
	})
