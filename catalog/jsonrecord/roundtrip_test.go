package jsonrecord

import (
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func TestRoundTrip(t *testing.T) {
	formats := []string{"Date Format", "uuuu-MM-dd", "Time Format", "HH:mm:ss.SSSSSSSSS", "Timestamp Format", "uuuu-MM-dd HH:mm:ss.SSSSSSSSSXXXXX"}
	for name, c := range map[string]struct{ writer, reader []string }{
		"array":   {},
		"lines":   {writer: []string{"Output Grouping", asLines, "Allow Scientific Notation", "true"}},
		"lenient": {writer: []string{"Pretty Print JSON", "true"}, reader: []string{"Parsing Strategy", lenient}},
	} {
		t.Run(name, func(t *testing.T) {
			recordtest.RoundTrip(t, recordtest.Shape{}, func(s *record.Schema) (record.WriterFactory, record.ReaderFactory) {
				reader := append([]string{"Schema Access Strategy", "schema-text-property", "Schema Text", avroschema.Text(s)}, c.reader...)
				return recordtest.Writer(t, JsonRecordSetWriter, append(c.writer, formats...)...), recordtest.Reader(t, JsonTreeReader, append(reader, formats...)...)
			})
		})
	}
}

func TestConformance(t *testing.T) {
	recordtest.Expected(t, "json", func(t *testing.T, c recordtest.Case) record.ReaderFactory {
		properties := []string{"Schema Access Strategy", "schema-text-property", "Schema Text", c.Schema}
		if c.Options["allowComments"] == true {
			properties = append(properties, allowComments, "true")
		}
		return recordtest.Reader(t, JsonTreeReader, properties...)
	})
}
