// Package logs holds the services that read the lines of logs as records,
// and the processors that take one message apart.
package logs

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// All lists the package's components.
var All = []*component.Type{CEFReader, ExtractGrok, GrokReader, ParseSyslog, ParseSyslog5424, Syslog5424Reader, SyslogReader}

const (
	standard = "org.apache.nifi.processors.standard."
	bundle   = "nifi-record-serialization-services-nar"
	// rawField holds the text that a record was made of.
	rawField = "_raw"
	// linesDetails is true of every reader here.
	linesDetails = "A byte order mark, the sort of line break and blank lines make no difference. Content of any size is streamed, and a record may be 256 MB."
)

func textFields(names ...string) []record.Field {
	fields := make([]record.Field, len(names))
	for i, name := range names {
		fields[i] = record.Field{Name: name, Type: record.KindString.Type(), Nullable: true}
	}
	return fields
}

func textOrNull(text string) record.Value {
	if text == "" {
		return record.Null()
	}
	return record.String(text)
}
