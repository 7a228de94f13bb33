package socket

import (
	"net/netip"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// batching is the properties that put several messages in one FlowFile.
type batching struct {
	size      *component.Property[int]
	text      *component.Property[string]
	charset   *component.Property[*charset.Charset]
	delimiter []byte
}

func (b *batching) declareCharset(s *component.Spec, doc string) {
	b.charset = component.Prop(s, "Character Set", charset.Kind, doc).Default("UTF-8")
}

func (b *batching) declare(s *component.Spec, delimiterName, delimiterDoc string) {
	b.size = component.Prop(s, "Max Batch Size", component.PositiveInt,
		"The most messages in one FlowFile, all from one host. A batch ends early after 20 ms without a message, and after a second in all.").Default("1")
	b.text = component.Prop(s, delimiterName, delimiterText, delimiterDoc+escapesDoc).Default(`\n`)
	s.Validate(func() (err error) {
		if b.delimiter, err = encode(nil, b.text.Get(), b.charset.Get()); err != nil {
			return b.text.Invalidf("%v", err)
		}
		return nil
	})
}

// senderKey keeps apart the clients of one host that showed different certificates.
type senderKey struct {
	host   netip.Addr
	client listen.Client
}

func keyOf(m *listen.Message) senderKey {
	key := senderKey{host: m.From.Addr()}
	if m.Client != nil {
		key.client = *m.Client
	}
	return key
}

// inBatches yields up to size messages of one sender at a time, in that sender's order.
// A faulty message comes alone.
func inBatches(messages []listen.Message, size int, yield func(batch []listen.Message) error) error {
	if size == 1 {
		return cut(messages, size, yield)
	}
	var senders [][]listen.Message
	places := map[senderKey]int{}
	for start, end := 0, 0; start < len(messages); start = end {
		key := keyOf(&messages[start])
		for end++; end < len(messages) && keyOf(&messages[end]) == key; {
			end++
		}
		if place, seen := places[key]; seen {
			senders[place] = append(senders[place], messages[start:end]...)
		} else {
			places[key], senders = len(senders), append(senders, messages[start:end:end])
		}
	}
	for _, own := range senders {
		if err := cut(own, size, yield); err != nil {
			return err
		}
	}
	return nil
}

func cut(messages []listen.Message, size int, yield func(batch []listen.Message) error) error {
	for len(messages) > 0 {
		n := 1
		for messages[0].Fault == nil && n < min(size, len(messages)) && messages[n].Fault == nil {
			n++
		}
		if err := yield(messages[:n]); err != nil {
			return err
		}
		messages = messages[n:]
	}
	return nil
}

// emit makes a FlowFile of each batch that has any content. describe sets its attributes and routes it.
func (b *batching) emit(s component.Session, t *intake, o *origin, messages []listen.Message, success *component.Relationship,
	describe func(f component.FlowFile, first *listen.Message) *component.Relationship,
) error {
	var succeeded int64
	err := inBatches(messages, b.size.Get(), func(batch []listen.Message) error {
		if len(batch) == 1 && len(batch[0].Data) == 0 {
			return nil
		}
		o.set(batch[0].From, t.port)
		f := o.create(s, batch, b.delimiter)
		to := describe(f, &batch[0])
		if to == success {
			succeeded++
		}
		return s.Transfer(f, to)
	})
	s.Count(countReceived, int64(len(messages)))
	if succeeded > 0 {
		s.Count(countSucceeded, succeeded)
	}
	return err
}
