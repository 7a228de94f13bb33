package socket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// ListenUDPRecord reads datagrams as records, and writes many of them to a FlowFile.
var ListenUDPRecord = component.Listener(standard+"ListenUDPRecord",
	"Reads the records in UDP datagrams, and writes those of many datagrams to one FlowFile.",
	func(s *component.Spec) component.ListenFunc {
		s.Tags("listen", "udp", "ingest", "record", "socket")
		s.Details(prose.Markdown(`Each datagram is read by itself, and all or none of its records are taken. A writer that inherits its schema gets one that holds every record of the FlowFile.`,
			datagramDetails, `Tested with util-linux's ´logger´ and SyslogReader.`))
		c := &collector{datagrams: datagrams{intake: declareIntake(s), keepsLarge: true}, from: origin{scheme: "udp", slash: "/"}}
		port := declarePort(s, "Port")
		c.declareSizes(s)
		component.Prop(s, "Character Set", component.Charset, "NiFi has this property and does not use it.").
			Default("UTF-8").Unsupported("it has no effect; the Record Reader decides how bytes are read")
		linger := component.Prop(s, "Poll Timeout", component.Duration,
			"How long a batch that is not full waits for another datagram. It waits a second in all, or this long if that is more.").Default("50 ms").Formerly("poll-timeout")
		c.size = component.Prop(s, "Batch Size", component.PositiveInt, "The most datagrams in one FlowFile, all from one host.").Default("1000").Formerly("batch-size")
		c.reader = recordio.DeclareReader(s, "Record Reader").Formerly("record-reader")
		c.writer = recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer")
		only := declareSendingHost(s)
		only.host.Formerly("sending-host")
		only.port.Formerly("sending-host-port")
		describeUDP(s)
		c.success = s.Relationship("success", "The records that were received.")
		c.failure = s.Relationship("parse.failure",
			"Each datagram that is too large, has no records, or has one that cannot be read or written, unchanged and with `failure.reason`.")

		s.OnStart(func(ctx context.Context) (err error) {
			if c.allowed, err = only.resolve(ctx); err != nil {
				return err
			}
			return c.bind(ctx, port.Get())
		})
		return func(ctx context.Context, in component.Inlet) error {
			return c.serve(ctx, in, c.size.Get(), linger.Get(), c.store)
		}
	})

type collector struct {
	datagrams
	size             *component.Property[int]
	reader           *component.Property[record.ReaderFactory]
	writer           *component.Property[record.WriterFactory]
	success, failure *component.Relationship

	from origin
	// Of the present unit:
	failures    int64
	lastFailure error
}

// parsed is a datagram and its records.
type parsed struct {
	message *listen.Message
	records []record.Record
}

func (c *collector) store(ctx context.Context, s component.Session, messages []listen.Message) error {
	c.failures = 0
	var out bytes.Buffer
	err := inBatches(messages, c.size.Get(), func(batch []listen.Message) error {
		c.from.set(batch[0].From, c.port)
		good := make([]parsed, 0, len(batch))
		for i := range batch {
			if records, err := c.parse(ctx, &batch[i]); err == nil {
				good = append(good, parsed{&batch[i], records})
			} else if err := c.reject(s, &batch[i], err); err != nil {
				return err
			}
		}
		return c.emit(ctx, s, good, &out)
	})
	s.Count(countReceived, int64(len(messages)))
	if c.failures > 0 {
		s.Count("Parse Failures", c.failures)
		c.spec.Log().Warn("sent datagrams to parse.failure", "count", c.failures, "error", c.lastFailure)
	}
	return err
}

// datagram is a reader's input.
type datagram struct {
	expression.Map
	data []byte
}

func (d datagram) Open() component.Content { return bytes.NewReader(d.data) }
func (d datagram) Size() int64             { return int64(len(d.data)) }

func (c *collector) parse(ctx context.Context, m *listen.Message) (records []record.Record, _ error) {
	if m.Fault != nil {
		return nil, m.Fault
	}
	reader, err := c.reader.Get().NewReader(ctx, datagram{data: m.Data}, record.ReadOptions{})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for batch, err := range record.Batches(reader) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch {
			records = append(records, r.Keep())
		}
	}
	if records == nil {
		return nil, errors.New("the datagram has no records")
	}
	return records, nil
}

// emit makes one FlowFile of some datagrams. If the writer refuses any, it tries them
// one by one to find which.
func (c *collector) emit(ctx context.Context, s component.Session, batch []parsed, out *bytes.Buffer) error {
	if len(batch) == 0 {
		return nil
	}
	written, err := c.write(ctx, batch, out)
	if err == nil {
		f := c.create(s, out.Bytes())
		for name, value := range written.Attributes {
			f.Set(name, value)
		}
		f.Set(recordio.MIMEType, written.MIMEType)
		f.Set(recordio.RecordCount, strconv.FormatInt(written.Count, 10))
		return s.Transfer(f, c.success)
	}
	var fit []parsed
	for i, p := range batch {
		if _, err := c.write(ctx, batch[i:i+1], out); err == nil {
			fit = append(fit, p)
		} else if err := c.reject(s, p.message, fmt.Errorf("the records cannot be written: %w", err)); err != nil {
			return err
		}
	}
	switch {
	case len(fit) < len(batch):
		return c.emit(ctx, s, fit, out)
	case len(fit) == 1:
		return err // it has passed, and the unit is tried again
	}
	// Each can be written, but they share no schema.
	if err := c.emit(ctx, s, fit[:len(fit)/2], out); err != nil {
		return err
	}
	return c.emit(ctx, s, fit[len(fit)/2:], out)
}

func (c *collector) write(ctx context.Context, batch []parsed, out *bytes.Buffer) (record.Written, error) {
	var records []record.Record
	schema := batch[0].records[0].Schema
	for _, p := range batch {
		for _, r := range p.records {
			if r.Schema != schema {
				schema = record.MergeSchemas(schema, r.Schema)
			}
		}
		records = append(records, p.records...)
	}
	schema, err := c.writer.Get().SchemaFor(ctx, expression.Map(nil), schema)
	if err != nil {
		return record.Written{}, err
	}
	out.Reset()
	writer, err := c.writer.Get().NewWriter(ctx, out, expression.Map(nil), schema, record.WriteOptions{})
	if err == nil {
		err = writer.Write(records)
	}
	if err != nil {
		return record.Written{}, err
	}
	return writer.Finish()
}

func (c *collector) create(s component.Session, content []byte) component.FlowFile {
	f := c.from.create(s, []listen.Message{{Data: content}}, nil)
	f.Set(attrUDPSender, c.from.host)
	f.Set(attrUDPPort, c.port)
	return f
}

func (c *collector) reject(s component.Session, m *listen.Message, reason error) error {
	c.failures, c.lastFailure = c.failures+1, reason
	f := c.create(s, m.Data)
	f.Set(component.FailureReason, c.spec.Scrub(reason.Error()))
	return s.Transfer(f, c.failure)
}
