package socket

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/syslog"
	"runnel.example/runnel/component"
)

// PutSyslog sends a syslog message for each FlowFile.
var PutSyslog = component.Sink(standard+"PutSyslog",
	"Sends a syslog message for each FlowFile over UDP, TCP or TLS. The message is made from properties, not from the content.",
	func(s *component.Spec) component.SinkFunc {
		s.Tags("syslog", "put", "udp", "tcp", "tls", "logs")
		s.Details(prose.Markdown(`The message is ´<PRIORITY>VERSION TIMESTAMP HOSTNAME BODY´. For RFC 5424, give a version and start the body with the application, process, message ID and structured data, as in ´app - - - text´.`,
			`**Over TCP** a line feed ends each message. `+streamSendingDetails, `**Over UDP** each is a datagram. `+datagramSendingDetails, `Tested with ListenSyslog.`))
		var w syslogWriter
		c := &courier{target: declareTarget(s, func() string { return w.protocol.Get() }), prepare: w.prepare}
		w.protocol = declareProtocol(s)
		c.declareSocket(s)
		c.sendBuffer.Environment()
		c.declareTLS(s)
		c.tls.When(w.protocol, overTCP)
		c.declareTimes(s, "5 seconds")
		perRun := component.Prop(s, "Batch Size", component.PositiveInt, "How many FlowFiles one run takes, if the processor has a schedule.").Default("25").Environment()
		w.charset = component.Prop(s, "Character Set", charset.Kind, "That of the messages.").Default("UTF-8").Environment()
		w.priority = component.Expr(s, "Message Priority", component.IntBetween(0, 999), "The facility times 8, plus the severity.")
		w.version = component.Expr(s, "Message Version", syslogVersion, "1 for RFC 5424. RFC 3164 has none.").Optional()
		w.timestamp = component.Expr(s, "Message Timestamp", component.NonEmpty, "Such as `Jan 2 15:04:05` or `2006-01-02T15:04:05.000Z`, or `-` for none.").
			Default("${now():format('MMM d HH:mm:ss')}")
		w.hostname = component.Expr(s, "Message Hostname", component.NonEmpty, "The host that the message is about, or `-` for none.").Default("${hostname(true)}")
		w.body = component.Expr(s, "Message Body", component.String, "The rest of the message, on one line.")
		c.success = s.Relationship("success", "FlowFiles whose message was sent.")
		s.Failure("failure", "FlowFiles whose message could not be sent, or is too large for a datagram.")
		w.invalid = s.Relationship("invalid", "FlowFiles whose message would be malformed, has a line break, or does not fit the Character Set.")
		s.Validate(func() error {
			s.PerRun(perRun.Get())
			return nil
		})
		return c.deliver
	})

// syslogVersion gives the version with the space that follows it.
var syslogVersion = component.Convert(component.String, func(text string) (string, error) {
	switch {
	case text == "":
		return "", nil
	case len(text) > 1 || text == "0" || !isDigit(text[0]):
		return "", errors.New("must be a number from 1 to 9")
	}
	return text + " ", nil
})

type syslogWriter struct {
	protocol                           *component.Property[string]
	charset                            *component.Property[*charset.Charset]
	priority                           *component.Expression[int]
	version, timestamp, hostname, body *component.Expression[string]
	invalid                            *component.Relationship
}

func (w *syslogWriter) prepare(_ context.Context, f component.FlowFile, scratch *[]byte) (message, error) {
	text, err := w.compose(f)
	if err == nil {
		if w.protocol.Get() == overTCP {
			text += "\n"
		}
		*scratch, err = encode((*scratch)[:0], text, w.charset.Get())
	}
	if err != nil {
		return message{}, &component.Failure{Err: err, To: w.invalid}
	}
	if w.protocol.Get() == overUDP {
		err = checkDatagram(int64(len(*scratch)))
	}
	return bytesMessage(*scratch), err
}

func (w *syslogWriter) compose(f component.FlowFile) (string, error) {
	priority, err := w.priority.Eval(f)
	if err != nil {
		return "", err
	}
	var parts [4]string
	for i, property := range [...]*component.Expression[string]{w.version, w.timestamp, w.hostname, w.body} {
		if parts[i], err = property.Eval(f); err != nil {
			return "", err
		}
		// A receiver would take what follows for another message.
		if strings.ContainsAny(parts[i], "\r\n") {
			return "", fmt.Errorf("%s has a line break", property.Name())
		}
	}
	version, timestamp, hostname, body := parts[0], parts[1], parts[2], parts[3]
	text := "<" + strconv.Itoa(priority) + ">" + version + timestamp + " " + hostname + " " + body
	parsed, err := syslog.Parse(text)
	switch {
	case err != nil:
		return "", fmt.Errorf("not a syslog message: %w", err)
	case parsed.Body != body:
		return "", fmt.Errorf("%.64q is more than a timestamp and a host name", timestamp+" "+hostname)
	}
	return text, nil
}
