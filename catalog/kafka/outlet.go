package kafka

import (
	"encoding/binary"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/component"
)

// outlet is a unit of work that makes FlowFiles of messages.
type outlet struct {
	component.Session
	conn    *connection
	labels  *labels
	success *component.Relationship

	made       int
	topic, uri string
	// received is how many records of that topic are not counted yet.
	received int64
}

func (o *outlet) send(f component.FlowFile, topic string, records int64, to *component.Relationship) error {
	if topic != o.topic {
		o.countReceived()
		o.topic, o.uri = topic, o.conn.uri(topic)
	}
	f.Report(component.Event{Type: component.Receive, URI: o.uri})
	o.made, o.received = o.made+1, o.received+records
	return o.Transfer(f, to)
}

func (o *outlet) countReceived() {
	if o.received > 0 {
		o.Count("Records Received from "+o.topic, o.received)
	}
	o.received = 0
}

// flowFile returns a message as it is.
func (o *outlet) flowFile(r *kgo.Record) (component.FlowFile, error) {
	f := o.Create()
	if r.Value == nil {
		f.Set(tombstoneAttribute, "true")
	} else if _, err := f.Write().Write(r.Value); err != nil {
		return nil, err
	}
	return f, o.labels.all(f, r, true)
}

func (o *outlet) emitEach(messages []*kgo.Record) error {
	for _, r := range messages {
		f, err := o.flowFile(r)
		if err != nil {
			return err
		}
		if err := o.send(f, r.Topic, 1, o.success); err != nil {
			return err
		}
	}
	return nil
}

// count brings the topics' counters up to date at the end of the unit.
func (o *outlet) count(messages []*kgo.Record) {
	if o.countReceived(); !o.labels.commits.Get() {
		return
	}
	first := 0
	for i, r := range messages {
		if i+1 == len(messages) || messages[i+1].Topic != r.Topic {
			o.Count("Records Acknowledged for "+r.Topic, int64(i+1-first))
			first = i + 1
		}
	}
}

// kinship is what the messages of one FlowFile have in common.
type kinship struct {
	partition
	// rest has the headers and any key or names that count, each behind its length.
	rest string
}

func appendSized[T string | []byte](to []byte, part T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(part))), part...)
}

func appendHeaders(to []byte, headers []kgo.RecordHeader) []byte {
	to = binary.AppendUvarint(to, uint64(len(headers)))
	for _, h := range headers {
		to = appendSized(appendSized(to, h.Key), h.Value)
	}
	return to
}

// demarcatorStrategy joins messages.
type demarcatorStrategy struct {
	demarcator *component.Property[string]
	byKey      *component.Property[bool]
}

func (d *demarcatorStrategy) emit(out *outlet, messages []*kgo.Record) (err error) {
	var bundles [][]*kgo.Record
	var rest []byte
	places := map[kinship]int{}
	for _, r := range messages {
		// As in NiFi, all headers count unless a pattern chooses some.
		headers := r.Headers
		if out.labels.pattern.IsSet() {
			if headers, err = out.labels.chosen(r); err != nil {
				return err
			}
		}
		if rest = appendHeaders(rest[:0], headers); d.byKey.Get() && r.Key != nil {
			rest = appendSized(rest, r.Key)
		}
		kin := kinship{partitionOf(r), string(rest)}
		place, ok := places[kin]
		if !ok {
			place, places[kin], bundles = len(bundles), len(bundles), append(bundles, nil)
		}
		bundles[place] = append(bundles[place], r)
	}
	for _, bundle := range bundles {
		if err := d.write(out, bundle); err != nil {
			return err
		}
	}
	return nil
}

func (d *demarcatorStrategy) write(out *outlet, bundle []*kgo.Record) error {
	f := out.Create()
	w, first, between := f.Write(), bundle[0], ""
	for _, r := range bundle {
		if _, err := w.WriteString(between); err != nil {
			return err
		}
		if _, err := w.Write(r.Value); err != nil {
			return err
		}
		between = d.demarcator.Get()
	}
	if len(bundle) == 1 && first.Value == nil {
		f.Set(tombstoneAttribute, "true")
	}
	f.Set(countAttribute, strconv.Itoa(len(bundle)))
	f.Set(maxOffsetAttribute, strconv.FormatInt(bundle[len(bundle)-1].Offset, 10))
	if err := out.labels.all(f, first, d.byKey.Get()); err != nil {
		return err
	}
	return out.send(f, first.Topic, int64(len(bundle)), out.success)
}
