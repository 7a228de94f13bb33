package logs

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/syslog"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

const (
	// maxMessage leaves room for the body among a FlowFile's attributes.
	maxMessage     = 15 << 20
	messageDetails = "The content is one message of up to 15 MB, and is never changed. A byte order mark and a final line break are ignored. " +
		"For a file of many messages, use a record reader or split it first."
	structuredPrefix = "syslog.structuredData."
)

// ParseSyslog puts the parts of a syslog message of either RFC into attributes.
var ParseSyslog = component.Transform(standard+"ParseSyslog", "Puts the parts of a syslog message of RFC 3164 or RFC 5424 into attributes.",
	func(s *component.Spec) component.TransformFunc {
		p := declareMessageParser(s)
		s.Details(messageDetails + " Structured data stays in the body; ParseSyslog5424 takes it apart.")
		return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			text, err := p.text(f)
			if err != nil {
				return nil, err
			}
			m, err := syslog.Parse(strings.TrimRight(text, "\r\n"))
			if err != nil {
				return nil, fmt.Errorf("the content is no syslog message: %w", err)
			}
			p.setHeader(f, &m, "")
			f.Set(p.body, m.Body)
			return p.success, nil
		}
	})

// ParseSyslog5424 puts the parts of a syslog message of RFC 5424 into attributes.
var ParseSyslog5424 = component.Transform(standard+"ParseSyslog5424", "Puts the parts of a syslog message of RFC 5424, with its structured data, into attributes.",
	func(s *component.Spec) component.TransformFunc {
		p := declareMessageParser(s)
		policy := component.Prop(s, "NIL Policy", component.Choices(
			component.Choice{Value: "OMIT", Doc: "The attribute is left as it is."},
			component.Choice{Value: "NULL", Doc: "The attribute has no value."},
			component.Choice{Value: "DASH", Doc: "The attribute is a dash."},
		), "What becomes of a header field that is the nil value, a dash.").Default("NULL").Formerly("nil_policy")
		withBody := component.Prop(s, "Include Message Body in Attributes", component.Bool, "Whether syslog.body is written.").
			Default("true").Optional().Formerly("include_policy")
		appName := s.Writes("syslog.appName", "The application that sent it.")
		procID := s.Writes("syslog.procid", "The ID of the process.")
		messageID := s.Writes("syslog.messageid", "The type of the message.")
		s.Writes(structuredPrefix+"ID.NAME", "Each parameter of the structured data. One that is repeated gets a number: ip, ip_1.")
		s.Details(messageDetails)
		return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			text, err := p.text(f)
			if err != nil {
				return nil, err
			}
			var m syslog.Message5424
			if err := m.Parse(javastring.Trim(text)); err != nil {
				return nil, fmt.Errorf("the content is no syslog message of RFC 5424: %w", err)
			}
			p.setHeader(f, &m.Message, policy.Get())
			setField(f, appName, m.AppName, policy.Get())
			setField(f, procID, m.ProcID, policy.Get())
			setField(f, messageID, m.MessageID, policy.Get())
			setStructured(f, m.Elements)
			if m.HasBody && withBody.Get() {
				f.Set(p.body, m.Body)
			}
			return p.success, nil
		}
	})

// messageParser is what the two processors share.
type messageParser struct {
	charset *component.Property[*charset.Charset]
	success *component.Relationship
	header  [6]string
	body    string
}

func declareMessageParser(s *component.Spec) *messageParser {
	s.Tags("syslog", "logs", "parse", "attributes")
	s.FreeOfEffects()
	s.Failure("failure", "FlowFiles that are no such message, unchanged.")
	return &messageParser{
		charset: component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8"),
		success: s.Relationship("success", "Messages, with their parts in attributes."),
		header: [...]string{
			s.Writes("syslog.priority", "The number in angle brackets."),
			s.Writes("syslog.severity", "The priority modulo 8."),
			s.Writes("syslog.facility", "The priority divided by 8."),
			s.Writes("syslog.version", "The version, if there is one."),
			s.Writes("syslog.timestamp", "The time, as written."),
			s.Writes("syslog.hostname", "The host that the message names."),
		},
		body: s.Writes("syslog.body", "The rest of the message."),
	}
}

func (p *messageParser) text(f component.FlowFile) (string, error) {
	data, err := f.Bytes(maxMessage)
	if err == nil {
		data, err = p.charset.Get().Decode(data)
	}
	if err == nil && !utf8.Valid(data) {
		err = charset.ErrInvalid
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

func (p *messageParser) setHeader(f component.FlowFile, m *syslog.Message, policy string) {
	for i, value := range [...]string{m.Priority, m.Severity, m.Facility, m.Version, m.Timestamp, m.Hostname} {
		setField(f, p.header[i], value, policy)
	}
}

func setField(f component.FlowFile, name, value, policy string) {
	switch {
	case value != "":
		f.Set(name, value)
	case policy == "DASH":
		f.Set(name, "-")
	case policy != "OMIT":
		f.Remove(name)
	}
}

func setStructured(f component.FlowFile, elements []syslog.Element) {
	var entries []record.Entry
	for _, element := range elements {
		for _, p := range element.Params {
			entries = append(entries, record.Entry{Key: structuredPrefix + element.ID + "." + p.Name, Value: record.String(p.Value)})
		}
	}
	for _, e := range uniqueMap(entries).Map() {
		f.Set(e.Key, e.Value.Text())
	}
}
