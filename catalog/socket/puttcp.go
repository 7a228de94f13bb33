package socket

import (
	"context"
	"io"
	"strconv"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

const byFlowFile, byRecord = "FLOWFILE_ORIENTED", "RECORD_ORIENTED"

// PutTCP sends content or records over TCP.
var PutTCP = component.Sink(standard+"PutTCP", "Sends the content of FlowFiles, or their records, over TCP or TLS.",
	func(s *component.Spec) component.SinkFunc {
		s.Tags("put", "tcp", "tls", "egress", "socket")
		s.Details(prose.Markdown(streamSendingDetails,
			`Records are sent without what surrounds a set of them, such as JSON's brackets. None is sent unless all in the FlowFile can be read and written.`,
			`Tested with ListenTCP.`))
		c := &courier{target: declareTarget(s, func() string { return overTCP })}
		c.declareSocket(s)
		c.declareTimes(s, "15 seconds")
		alone := component.Prop(s, "Connection Per FlowFile", component.Bool, "Whether each FlowFile gets a connection of its own, whose end marks the end of the content.").Default("false")
		c.declareTLS(s)
		strategy := component.Prop(s, "Transmission Strategy", component.Choices(
			component.Choice{Value: byFlowFile, Label: "FlowFile-oriented", Doc: "The content as it is."},
			component.Choice{Value: byRecord, Label: "Record-oriented", Doc: "The records, as the Record Writer writes them."},
		), "What is sent.").Default(byFlowFile)
		var p tcpPayload
		p.delimiter = component.Expr(s, "Outgoing Message Delimiter", component.String, "Sent after each FlowFile."+escapesDoc).Optional().When(strategy, byFlowFile)
		p.charset = component.Prop(s, "Character Set", charset.Kind, "That of the delimiter. The content is sent as it is.").Default("UTF-8").Environment().When(strategy, byFlowFile)
		p.reader = recordio.DeclareReader(s, "Record Reader").When(strategy, byRecord)
		p.writer = component.Prop(s, "Record Writer", service.RecordWriter, "Writes the records to the connection.").When(strategy, byRecord)
		s.Writes(attrTransmitted, "How many records were sent, which is 0 for content that is sent as it is.")
		c.success = s.Relationship("success", "FlowFiles that were sent.")
		s.Failure("failure", "FlowFiles that could not be sent, or whose records could not be read or written.").Penalizing()
		s.OnStart(func(context.Context) error {
			if c.alone, c.prepare = alone.Get(), p.content; strategy.Get() == byRecord {
				c.prepare = p.records
			}
			return nil
		})
		return c.deliver
	})

const attrTransmitted = "record.count.transmitted"

type tcpPayload struct {
	delimiter *component.Expression[string]
	charset   *component.Property[*charset.Charset]
	reader    *component.Property[record.ReaderFactory]
	writer    *component.Property[record.WriterFactory]
}

func (p *tcpPayload) content(_ context.Context, f component.FlowFile, scratch *[]byte) (message, error) {
	text, err := p.delimiter.Eval(f)
	if err != nil {
		return message{}, err
	}
	if *scratch, err = encode((*scratch)[:0], delimiterEscapes.Replace(text), p.charset.Get()); err != nil {
		return message{}, err
	}
	return message{
		send: func(w io.Writer) error {
			if _, err := f.Open().WriteTo(w); err != nil {
				return err
			}
			_, err := w.Write(*scratch)
			return err
		},
		sent: func() { f.Set(attrTransmitted, "0") },
	}, nil
}

// records converts a FlowFile once to see that it can be. If the result is too large
// to keep, it is made again as it is sent.
func (p *tcpPayload) records(ctx context.Context, f component.FlowFile, scratch *[]byte) (message, error) {
	trial := &cappedBuffer{data: (*scratch)[:0]}
	count, err := p.convert(ctx, f, trial)
	if *scratch = trial.data; err != nil {
		return message{}, err
	}
	m := bytesMessage(trial.data)
	if trial.overflowed {
		m.send = func(w io.Writer) error {
			_, err := p.convert(ctx, f, w)
			return err
		}
	}
	m.sent = func() { f.Set(attrTransmitted, strconv.FormatInt(count, 10)) }
	return m, nil
}

func (p *tcpPayload) convert(ctx context.Context, f component.FlowFile, out io.Writer) (count int64, _ error) {
	reader, err := p.reader.Get().NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	schema, err := p.writer.Get().SchemaFor(ctx, f, reader.Schema())
	if err != nil {
		return 0, err
	}
	writer, err := p.writer.Get().NewWriter(ctx, out, f, schema, record.WriteOptions{Bare: true})
	if err != nil {
		return 0, err
	}
	for batch, err := range record.Batches(reader) {
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = writer.Write(batch)
		}
		if err != nil {
			return 0, err
		}
	}
	written, err := writer.Finish()
	return written.Count, err
}

// cappedBuffer keeps what is written to it, unless that is more than a group.
type cappedBuffer struct {
	data       []byte
	overflowed bool
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.data)+len(data) > groupBytes; !b.overflowed {
		b.data = append(b.data, data...)
	}
	return len(data), nil
}
