package mail

import (
	"context"
	"fmt"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// ExtractHeaders makes attributes of a message's headers.
var ExtractHeaders = component.Transform("org.apache.nifi.processors.email.ExtractEmailHeaders",
	"Makes attributes of the sender, recipients, subject and other headers of an email message.", declareExtractHeaders).In(bundle)

const headerPrefix = "email.headers."

var headerNames = component.Convert(component.NonEmpty, func(text string) ([]string, error) {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ':' || r == ' ' }), nil
})

func declareExtractHeaders(s *component.Spec) component.TransformFunc {
	s.Tags("email", "mail", "mime", "headers", "attributes")
	s.FreeOfEffects()
	s.Details("A header that is folded over several lines becomes one line. Only the subject has its encoded words decoded; an address stays as it could be sent again.\n\n" + messageNotes)
	more := component.Prop(s, "Additional Header List", headerNames,
		"Further headers, separated by colons. Each becomes `email.headers.NAME`, in lower case, with its last value.").
		Default("x-mailer").Optional().Formerly("CAPTURED_HEADERS")
	strict := component.Prop(s, "Email Address Parsing", component.Convert(component.Choices(
		component.Choice{Value: "true", Label: "Strict Address Parsing", Doc: "A message with an invalid address goes to failure."},
		component.Choice{Value: "false", Label: "Non-Strict Address Parsing", Doc: "Whatever is between the commas is an address."},
	), strconv.ParseBool), "Whether addresses must be valid.").Default("true").Optional().Formerly("STRICT_ADDRESS_PARSING")
	success := s.Relationship("success", "The messages with their new attributes.")
	s.Failure("failure", "FlowFiles that could not be read as a message, unchanged.")
	s.Writes(headerPrefix+"from.*", "Each address of From, or else of Sender, numbered from 0.")
	s.Writes(headerPrefix+"to.*", "Each address of To.")
	s.Writes(headerPrefix+"cc.*", "Each address of Cc.")
	s.Writes(headerPrefix+"bcc.*", "Each address of Bcc.")
	subjectAttr := s.Writes(headerPrefix+"subject", "The subject, if there is one.")
	idAttr := s.Writes(headerPrefix+"message-id", "The Message-ID, if there is one.")
	dateAttr := s.Writes(headerPrefix+"sent_date", "The Date in the machine's time zone, such as `Fri Mar 01 09:30:00 CET 2024`, if it is a date.")
	countAttr := s.Writes("email.attachment_count", "How many FlowFiles ExtractEmailAttachments would make.")

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return success, withMessage(f.Open(), func(m *message) error {
			set := func(name, value string) {
				if strings.TrimSpace(value) != "" {
					f.Set(name, value)
				}
			}
			for _, header := range m.fields {
				if slices.Contains(more.Get(), header.name) {
					set(headerPrefix+header.name, header.value)
				}
			}
			for _, header := range [...]field{{"from", m.from()}, {"to", m.list("to")}, {"cc", m.list("cc")}, {"bcc", m.list("bcc")}} {
				all, err := addresses(header.value, strict.Get())
				if err != nil {
					return fmt.Errorf("in the %q header, %w; non-strict Email Address Parsing accepts it", header.name, err)
				}
				for i, address := range all {
					f.Set(headerPrefix+header.name+"."+strconv.Itoa(i), address)
				}
			}
			set(subjectAttr, decodeWords(m.first("subject")))
			set(idAttr, strings.TrimSpace(m.first("message-id")))
			if sent, ok := parseDate(m.first("date")); ok {
				f.Set(dateAttr, sent.Local().Format("Mon Jan 02 15:04:05 MST 2006"))
			}
			count, err := m.attachments(ctx, func(part) error { return nil })
			f.Set(countAttr, strconv.Itoa(count))
			return err
		})
	}
}

// oldZones are the names that RFC 5322 still reads. Package time takes one that is not this machine's for UTC.
var oldZones = strings.NewReplacer(" EDT", " -0400", " EST", " -0500", " CDT", " -0500", " CST", " -0600",
	" MDT", " -0600", " MST", " -0700", " PDT", " -0700", " PST", " -0800")

func parseDate(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC1123Z, text); err == nil || text == "" { // by far the most usual form
		return t, err == nil
	}
	t, err := mail.ParseDate(oldZones.Replace(text))
	return t, err == nil
}
