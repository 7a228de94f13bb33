package socket

import (
	"context"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
)

// ListenTCP makes FlowFiles of the delimited messages in TCP connections.
var ListenTCP = component.Listener(standard+"ListenTCP",
	"Accepts TCP connections, and makes FlowFiles of the messages in them, which are lines by default.",
	func(s *component.Spec) component.ListenFunc {
		s.Tags("listen", "tcp", "tls", "ingest", "socket")
		s.Details(prose.Markdown(streamDetails,
			`A message that is too large is passed on in pieces, and one that is cut short as far as it came. Each is a FlowFile of its own with ´tcp.fragment´, and a warning is logged. An empty message makes no FlowFile.`,
			`Tested with PutTCP and util-linux's ´logger´.`))
		t, batches := declareIntake(s), new(batching)
		r := &streams{intake: t}
		t.declareSizes(s)
		batches.declareCharset(s, "That of the delimiter. Messages are stored as they came.")
		r.declareWorkers(s)
		batches.declare(s, "Batching Message Delimiter", "What ends a message, and stands between those of a batch.")
		batches.text.Formerly("Message Delimiter")
		port := declarePort(s, "Port")
		idle := component.Prop(s, "Idle Connection Timeout", component.Duration, "A connection that is silent for this long is closed. With 0, none is.").
			Default("0 seconds").Formerly("idle-timeout")
		pooled := component.Prop(s, "Pool Receive Buffers", component.OneOf("True", "False"), "Whether the buffer of a closed connection serves the next one.").
			Default("True").Formerly("pool-receive-buffers")
		r.declareTLS(s)
		s.Obsolete("max-receiving-threads")

		attrSender := s.Writes("tcp.sender", "The sender's IP address.")
		attrPort := s.Writes("tcp.port", "The port that is listened on.")
		attrSubject := s.Writes("client.certificate.subject.dn", "The subject of the sender's certificate, if it showed one.")
		attrIssuer := s.Writes("client.certificate.issuer.dn", "The issuer of that certificate.")
		attrFragment := s.Writes("tcp.fragment", "Only on content that is not a whole message: why not.")
		success := s.Relationship("success", "What was received.")

		s.OnStart(func(ctx context.Context) error {
			r.delimiter, r.idle, r.pooled = batches.delimiter, idle.Get(), pooled.Get() == "True"
			return r.bind(ctx, port.Get())
		})
		from := &origin{scheme: "tcp"}
		describe := func(f component.FlowFile, first *listen.Message) *component.Relationship {
			f.Set(attrSender, from.host)
			f.Set(attrPort, t.port)
			if first.Client != nil {
				f.Set(attrSubject, first.Client.Subject)
				f.Set(attrIssuer, first.Client.Issuer)
			}
			if first.Fault != nil {
				f.Set(attrFragment, first.Fault.Error())
			}
			return success
		}
		return func(ctx context.Context, in component.Inlet) error {
			return t.serve(ctx, in, batches.size.Get(), batchLinger, func(_ context.Context, s component.Session, messages []listen.Message) error {
				return batches.emit(s, t, from, messages, success, describe)
			})
		}
	})
