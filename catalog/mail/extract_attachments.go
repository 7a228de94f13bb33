package mail

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/archive"
	"runnel.example/runnel/component"
)

// ExtractAttachments makes a FlowFile of each attachment.
var ExtractAttachments = component.Transform("org.apache.nifi.processors.email.ExtractEmailAttachments",
	"Makes a FlowFile of each attachment of an email message.", declareExtractAttachments).In(bundle)

func declareExtractAttachments(s *component.Spec) component.TransformFunc {
	s.Tags("email", "mail", "mime", "attachment", "split")
	s.FreeOfEffects()
	s.Details(messageNotes + "\n\nBase64, quoted-printable and uuencoding are undone, and text stays in its character set. If one attachment is damaged, none is sent on.")
	attachments := s.Relationship("attachments", "The attachments.")
	original := s.Relationship("original", "The messages that were read, with attachments or without.")
	s.Failure("failure", "FlowFiles that could not be read as a message, unchanged.")
	nameAttr := s.Writes("filename", "The attachment's name without any directory. One that has no name keeps the message's.")
	typeAttr := s.Writes("mime.type", "Its Content-Type, with the parameters.")
	parentNameAttr := s.Writes("email.attachment.parent.filename", "The message's filename.")
	parentIDAttr := s.Writes("email.attachment.parent.uuid", "The message's uuid.")
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return original, withMessage(f.Open(), func(m *message) error {
			_, err := m.attachments(ctx, func(p part) error {
				child, name := f.Session().Child(f), p.filename()
				if name != "" {
					child.Set(nameAttr, name)
				}
				child.Set(typeAttr, p.contentType)
				child.Set(parentNameAttr, f.Get(nameAttr))
				child.Set(parentIDAttr, f.UUID())
				if err := decodeBody(child.Write(), p); err != nil {
					return fmt.Errorf("the attachment %.200q: %w", name, err)
				}
				return f.Session().Transfer(child, attachments)
			})
			return err
		})
	}
}

// filename is the sender's choice, so only its last step is kept. It is "" if nothing usable is left.
func (p part) filename() string {
	name := decodeWords(cmp.Or(parameter(p.disposition, "filename"), parameter(p.contentType, "name")))
	_, name, _ = archive.SplitName(strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:]))
	return name
}
