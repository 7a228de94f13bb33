package logs

import (
	"context"
	"fmt"
	"slices"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/syslog"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// SyslogReader reads each line as a syslog message of either RFC.
var SyslogReader = component.Service("org.apache.nifi.syslog.SyslogReader", "Reads each line as a syslog message of RFC 3164 or RFC 5424.",
	func(s *component.Spec) record.ReaderFactory {
		s.Tags("syslog", "logs", "record", "reader", "parse")
		s.Details("The fields are strings: `priority`, `severity`, `facility`, `version`, `timestamp`, `hostname` and `body`. " +
			"The body is all that follows the host name, structured data included; Syslog5424Reader takes that apart.\n\n" +
			"A line that is no such message fails the FlowFile. Files such as /var/log/messages have no `<priority>`: " +
			"read those with GrokReader and `%{SYSLOGBASE} %{GREEDYDATA:message}`.\n\n" + linesDetails)
		return declareSyslog(s, "default-syslog-schema", textFields(messageFields...), func(bool) format { return anySyslog{} })
	}).In(bundle)

// Syslog5424Reader reads each line as a syslog message of RFC 5424.
var Syslog5424Reader = component.Service("org.apache.nifi.syslog.Syslog5424Reader", "Reads each line as a syslog message of RFC 5424, with its structured data.",
	func(s *component.Spec) record.ReaderFactory {
		s.Tags("syslog", "5424", "logs", "record", "reader", "parse")
		s.Details("The fields are `priority`, `severity`, `facility`, `version`, `timestamp`, `hostname`, `body`, `appName`, `procid`, `messageid` and `structuredData`. " +
			"The timestamp is a timestamp, the structured data a map from each element's ID to a map of its parameters, and the rest strings. The nil value `-` is null. " +
			"An ID or a parameter that is repeated gets a number: `ip`, `ip_1`. A message may have 1,000 elements and 1,000 parameters.\n\n" +
			"A line that is no such message fails the FlowFile. " + linesDetails)
		fields := textFields(slices.Concat(messageFields, []string{"appName", "procid", "messageid", "structuredData"})...)
		fields[timestampAt].Type, fields[structuredAt].Type = record.KindTimestamp.Type(), record.MapOf(record.MapOf(record.KindString.Type()))
		return declareSyslog(s, "default-5424-schema", fields, func(structured bool) format { return &syslog5424{structured: structured} })
	}).In(bundle)

var messageFields = []string{"priority", "severity", "facility", "version", "timestamp", "hostname", "body"}

// The places of the values that need more than copying.
const timestampAt, bodyAt, structuredAt = 4, 6, 10

type syslogFactory struct {
	charset        *component.Property[*charset.Charset]
	raw            *component.Property[bool]
	plain, withRaw *record.Schema
	newFormat      func(structured bool) format
}

func declareSyslog(s *component.Spec, name string, fields []record.Field, newFormat func(bool) format) *syslogFactory {
	s.Provides(service.RecordReaderAPI)
	define := func(fields []record.Field) *record.Schema {
		return record.Define(record.Identity{SchemaID: record.SchemaID{Subject: name}}, func(*record.Schema) []record.Field { return fields })
	}
	return &syslogFactory{
		charset: component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8"),
		raw: component.Prop(s, "Raw Message", component.Bool, "Whether each record also has its whole line, in the field "+rawField+".").
			Default("false").Formerly("syslog-5424-reader-raw-message"),
		plain: define(fields), withRaw: define(slices.Concat(fields, textFields(rawField))), newFormat: newFormat,
	}
}

func (f *syslogFactory) NewReader(_ context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	schema := f.plain
	if f.raw.Get() {
		schema = f.withRaw
	}
	l := newLines(f.charset.Get().Reader(in.Open()), in.Size(), charset.ErrInvalid)
	return newReader(l, schema, f.newFormat(opts.Only == nil || opts.Only("structuredData"))), nil
}

// messageRecord fills in what both readers have.
func messageRecord(r *reader, m *syslog.Message, line string) record.Record {
	out := r.arena.Record(r.schema)
	out.Values[len(out.Values)-1] = record.String(line) // the place is another's if there is no raw field
	for i, text := range [...]string{m.Priority, m.Severity, m.Facility, m.Version, m.Timestamp, m.Hostname} {
		out.Values[i] = textOrNull(text)
	}
	out.Values[bodyAt] = record.String(m.Body)
	return out
}

type anySyslog struct{}

func (anySyslog) release() {}

func (anySyslog) read(r *reader) (record.Record, error) {
	line, err := r.nextFilled()
	if err != nil {
		return record.Record{}, err
	}
	m, err := syslog.Parse(line)
	if err != nil {
		return record.Record{}, r.malformed(r.number, fmt.Errorf("the line is no syslog message: %w", err))
	}
	return messageRecord(r, &m, line), nil
}

type syslog5424 struct {
	message syslog.Message5424
	// structured says that the structured data is wanted.
	structured bool
}

func (*syslog5424) release() {}

func (f *syslog5424) read(r *reader) (record.Record, error) {
	line, err := r.nextFilled()
	if err != nil {
		return record.Record{}, err
	}
	m := &f.message
	if err := m.Parse(line); err != nil {
		return record.Record{}, r.malformed(r.number, fmt.Errorf("the line is no syslog message of RFC 5424: %w", err))
	}
	out := messageRecord(r, &m.Message, line)
	if m.Timestamp != "" {
		out.Values[timestampAt] = record.Timestamp(m.Time)
	}
	if !m.HasBody {
		out.Values[bodyAt] = record.Value{}
	}
	for i, text := range [...]string{m.AppName, m.ProcID, m.MessageID} {
		out.Values[bodyAt+1+i] = textOrNull(text)
	}
	out.Values[structuredAt] = record.Value{}
	if f.structured && len(m.Elements) > 0 {
		elements := r.arena.Entries(len(m.Elements))
		for i, element := range m.Elements {
			params := r.arena.Entries(len(element.Params))
			for j, p := range element.Params {
				params[j] = record.Entry{Key: p.Name, Value: record.String(p.Value)}
			}
			elements[i] = record.Entry{Key: element.ID, Value: uniqueMap(params)}
		}
		out.Values[structuredAt] = uniqueMap(elements)
	}
	return out, nil
}

// uniqueMap numbers the keys that are repeated.
func uniqueMap(entries []record.Entry) record.Value {
	for i := 1; i < len(entries); i++ {
		if slices.ContainsFunc(entries[:i], func(e record.Entry) bool { return e.Key == entries[i].Key }) {
			keys := make([]string, len(entries))
			for i, e := range entries {
				keys[i] = e.Key
			}
			record.UniqueNames(keys)
			for i, key := range keys {
				entries[i].Key = key
			}
			break
		}
	}
	return record.Map(entries)
}
