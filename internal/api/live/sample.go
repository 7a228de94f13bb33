package live

import (
	"context"
	"encoding/base64"
	"io"
	"unicode/utf8"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/data"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/refusal"
)

// specimen is a FlowFile that a request names or spells out.
type specimen struct {
	engine.Specimen
	// stored is nil if the content came with the request.
	stored *data.Sample
}

func findSpecimen(ctx context.Context, v resource.View, source wire.FlowFileSource) (*specimen, error) {
	if source.FlowFileRef == (wire.FlowFileRef{}) {
		return spelledOut(source)
	}
	if source.Attributes != nil || source.Text != "" || source.Base64 != "" {
		return nil, refusal.Invalid.Errorf("a FlowFile is either named or given with attributes and content, not both")
	}
	found, err := data.Locate(ctx, v, source.FlowFileRef)
	if err != nil {
		return nil, err
	}
	return storedSpecimen(found), nil
}

func storedSpecimen(found *data.Sample) *specimen {
	s := &specimen{stored: found}
	s.Attributes, s.Size, s.Entered, s.LineageStart = found.Attributes, found.Size, found.Entered, found.LineageStart
	return s
}

func spelledOut(source wire.FlowFileSource) (*specimen, error) {
	content, err := base64.StdEncoding.DecodeString(source.Base64)
	_, unnamed := source.Attributes[""]
	switch {
	case err != nil:
		return nil, refusal.Invalid.Errorf("the content of a FlowFile: %w", err)
	case source.Text != "" && source.Base64 != "":
		return nil, refusal.Invalid.Errorf("the content of a FlowFile is either text or base64, not both")
	case unnamed:
		return nil, refusal.Invalid.Errorf("an attribute needs a name")
	case len(source.Attributes) > component.MaxAttributes:
		return nil, refusal.Invalid.Errorf("a FlowFile can have at most %d attributes", component.MaxAttributes)
	case source.Text != "":
		content = []byte(source.Text)
	}
	s := &specimen{}
	s.Attributes, s.Content, s.Size = source.Attributes, content, int64(len(content))
	return s, nil
}

// weight is the bytes of its content and attributes.
func (s *specimen) weight() int64 {
	total := s.Size
	for name, value := range s.Attributes {
		total += int64(len(name) + len(value))
	}
	return total
}

// load reads the content into memory.
func (s *specimen) load() error {
	if s.stored == nil {
		return nil
	}
	stream, err := s.stored.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	s.Content = make([]byte, s.Size)
	_, err = io.ReadFull(stream, s.Content)
	return err
}

// excerpt describes a FlowFile of some size, whose Content may be only the start.
func excerpt(f engine.Sample, size int64) wire.FlowFileExcerpt {
	e := wire.FlowFileExcerpt{Attributes: f.Attributes, Size: size, Truncated: int64(len(f.Content)) < size, Penalized: f.Penalized}
	if e.Attributes == nil {
		e.Attributes = map[string]string{}
	}
	text := string(f.Content)
	if e.Truncated {
		text = withoutCutRune(text)
	}
	if utf8.ValidString(text) {
		e.Text = &text
	} else {
		e.Base64 = base64.StdEncoding.EncodeToString(f.Content)
	}
	return e
}

// withoutCutRune drops the first bytes of a character whose last were cut off.
func withoutCutRune(text string) string {
	for at := len(text) - 1; at >= 0 && at > len(text)-utf8.UTFMax; at-- {
		if utf8.RuneStart(text[at]) && !utf8.FullRuneInString(text[at:]) {
			return text[:at]
		}
	}
	return text
}
