// Package hl7 has the processors for messages of HL7 version 2.
package hl7

import (
	"fmt"
	"unicode/utf8"

	"runnel.example/runnel/catalog/hl7/internal/message"
	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// All lists the family's types.
var All = []*component.Type{ExtractAttributes, Route}

const (
	bundle         = "nifi-hl7-nar"
	maxMessageSize = 256 << 20
)

const messageNotes = `The content is one message of HL7 2.1 to 2.9, of at most 256 MB and a million segments. Segments may end with CR, CR LF or LF, and an MLLP frame around the message is ignored. It goes to failure if it is not valid in the Character Encoding, if MSH lacks the message type, event or version, if a line is no segment, or if a second message follows.`

// declareReader declares the property that both processors have, and returns what reads their input.
func declareReader(s *component.Spec) func(component.FlowFile) (*message.Message, error) {
	encoding := component.Expr(s, "Character Encoding", charset.Kind, "The character set of the content.").Default("UTF-8")
	return func(f component.FlowFile) (*message.Message, error) {
		set, err := encoding.Eval(f)
		if err != nil {
			return nil, err
		}
		data, err := f.Bytes(maxMessageSize)
		if err != nil {
			return nil, err
		}
		if data, err = set.Decode(data); err != nil || !utf8.Valid(data) {
			return nil, fmt.Errorf("the content has bytes that are not valid in the %s, %s", encoding.Name(), set.Name())
		}
		m, err := message.Parse(string(data))
		if err != nil {
			return nil, fmt.Errorf("the content is not an HL7 message: %w", err)
		}
		return m, nil
	}
}
