package socket

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/syslog"
	"runnel.example/runnel/component"
)

// The attributes that ListenSyslog writes.
const (
	attrPriority, attrSeverity, attrFacility = "syslog.priority", "syslog.severity", "syslog.facility"
	attrVersion, attrTimestamp, attrHostname = "syslog.version", "syslog.timestamp", "syslog.hostname"
	attrBody, attrValid                      = "syslog.body", "syslog.valid"

	attrSyslogSender, attrSyslogProtocol, attrSyslogPort = "syslog.sender", "syslog.protocol", "syslog.port"
	attrMIMEType                                         = "mime.type"
)

func declareProtocol(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "Protocol", component.OneOf(overTCP, overUDP), "What carries the messages.").Default(overUDP)
}

// ListenSyslog is a syslog server.
var ListenSyslog = component.Listener(standard+"ListenSyslog",
	"Receives syslog messages of RFC 3164 or RFC 5424 over UDP, TCP or TLS, and puts their parts in attributes.",
	func(s *component.Spec) component.ListenFunc {
		describeListenSyslog(s)
		protocol := declareProtocol(s)
		tcpPort, udpPort := declarePort(s, "TCP Port").When(protocol, overTCP), declarePort(s, "UDP Port").When(protocol, overUDP)
		t, batches := declareIntake(s), new(batching)
		tcp := &streams{intake: t, pooled: true, counts: true}
		tcp.declareTLS(s)
		tcp.tls.When(protocol, overTCP)
		tcp.clientAuth.Optional()
		t.declareSizes(s)
		tcp.declareWorkers(s)
		tcp.workers.When(protocol, overTCP)
		batches.declare(s, "Message Delimiter", "What ends a message over TCP, and stands between those of a batch.")
		parse := component.Prop(s, "Parse Messages", component.Bool, "Whether the parts of each message become attributes. It needs a Max Batch Size of 1.").Default("true")
		batches.declareCharset(s, "That of the messages and the delimiter. The content is stored as it came.")
		batches.charset.Environment()
		s.Obsolete("Socket Keep Alive", "socket-keep-alive")
		s.Migrate(func(properties map[string]string) {
			if port, old := properties["Port"]; old {
				delete(properties, "Port")
				properties[strings.ToUpper(cmp.Or(properties["Protocol"], overUDP))+" Port"] = port
			}
		})
		s.Validate(func() error {
			if parse.Get() && batches.size.Get() > 1 {
				return parse.Invalidf("must be false if %q is over 1", batches.size.Name())
			}
			return nil
		})
		success := s.Relationship("success", "The messages.")
		invalid := s.Relationship("invalid", "Each message that is too large, is cut short or cannot be parsed, with `failure.reason`.")

		var from origin
		s.OnStart(func(ctx context.Context) error {
			if protocol.Get() == overUDP {
				from = origin{scheme: "udp"}
				return (&datagrams{intake: t, keepsLarge: true}).bind(ctx, udpPort.Get())
			}
			from, tcp.delimiter = origin{scheme: "tcp"}, batches.delimiter
			return tcp.bind(ctx, tcpPort.Get())
		})
		describe := func(f component.FlowFile, m *listen.Message) *component.Relationship {
			f.Set(attrSyslogSender, from.host)
			f.Set(attrSyslogProtocol, protocol.Get())
			f.Set(attrSyslogPort, t.port)
			f.Set(attrMIMEType, "text/plain")
			err := m.Fault
			if err == nil && parse.Get() {
				err = setParts(f, m.Data, batches.charset.Get())
			}
			if err != nil {
				f.Set(component.FailureReason, err.Error())
				return invalid
			}
			return success
		}
		return func(ctx context.Context, in component.Inlet) error {
			return t.serve(ctx, in, batches.size.Get(), batchLinger, func(_ context.Context, s component.Session, messages []listen.Message) error {
				return batches.emit(s, t, &from, messages, success, describe)
			})
		}
	})

func setParts(f component.FlowFile, data []byte, set *charset.Charset) error {
	// An attribute that is too large would fail the unit, and all its messages with it.
	if len(data) > component.MaxAttributeBytes/4 {
		return fmt.Errorf("a message of over %d MB is not parsed", component.MaxAttributeBytes/4>>20)
	}
	text, err := set.Decode(data)
	if err != nil {
		return err
	}
	// Python's handler ends a message with NUL.
	m, err := syslog.Parse(strings.TrimRight(string(text), "\r\n\x00"))
	if err != nil {
		return fmt.Errorf("not a syslog message: %w", err)
	}
	for _, part := range [...]struct{ name, value string }{
		{attrPriority, m.Priority}, {attrSeverity, m.Severity}, {attrFacility, m.Facility},
		{attrVersion, m.Version}, {attrTimestamp, m.Timestamp}, {attrHostname, m.Hostname},
	} {
		if part.value != "" {
			f.Set(part.name, part.value)
		}
	}
	f.Set(attrBody, m.Body)
	f.Set(attrValid, "true")
	return nil
}

func describeListenSyslog(s *component.Spec) {
	s.Tags("syslog", "listen", "udp", "tcp", "tls", "logs")
	s.Writes(attrPriority, "The number between the angle brackets.")
	s.Writes(attrSeverity, "The priority modulo 8: from 0, emergency, to 7, debug.")
	s.Writes(attrFacility, "The priority divided by 8.")
	s.Writes(attrVersion, "The version, if the message has one.")
	s.Writes(attrTimestamp, "The timestamp as it was written, unless it is `-`.")
	s.Writes(attrHostname, "The host that the message names, unless it is `-`.")
	s.Writes(attrBody, "All that follows the host name, without a line end.")
	s.Writes(attrValid, "`true` on a message that was parsed.")
	s.Writes(attrSyslogSender, "The sender's IP address.")
	s.Writes(attrSyslogProtocol, "`TCP` or `UDP`.")
	s.Writes(attrSyslogPort, "The port that is listened on.")
	s.Writes(attrMIMEType, "`text/plain`.")
	s.Details(prose.Markdown(`    logger --server 127.0.0.1 --port 5514 --udp 'disk is full'`,
		`For the highest rate, turn Parse Messages off, raise Max Batch Size, and read the batches with SyslogReader or Syslog5424Reader.`,
		`**Over TCP**, a message ends at the Message Delimiter, or starts with its length in bytes and a space, as in ´28 <13>...´ (the octet counting of RFC 6587). `+
			`One connection may mix the two. A counted message may hold line breaks. A message that is too large goes to ´invalid´ in pieces.`,
		streamDetails, `**Over UDP**, a datagram is one message. `+datagramDetails,
		`Tested with PutSyslog and util-linux's ´logger´, in both formats and both framings.`))
}
