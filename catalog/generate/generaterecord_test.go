package generate

import (
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, jsonrecord.All)...)
}

// toAvro generates for a writer that refuses any value which does not fit its type.
func toAvro(t *testing.T, properties ...string) *componenttest.Run {
	run := componenttest.New(t, GenerateRecord, properties...).Service("Record Writer", avro.RecordSetWriter)
	run.Drain()
	return run
}

func TestValuesFitTheirSchemas(t *testing.T) {
	var everyKind []string
	for name := range categories {
		everyKind = append(everyKind, strings.NewReplacer(".", "_", "-", "_").Replace(name), name)
	}
	cases := [][]string{everyKind, {"Schema Text", `{"type":"record","name":"node","fields":[
		{"name":"next","type":["null","node"]}, {"name":"children","type":{"type":"array","items":"node"}},
		{"name":"named","type":{"type":"map","values":"node"}}, {"name":"either","type":["long","string","float","double"]},
		{"name":"raw","type":"bytes"}, {"name":"price","type":{"type":"bytes","logicalType":"decimal","precision":3,"scale":2}},
		{"name":"at","type":{"type":"int","logicalType":"time-millis"}}]}`, "Number of Records", "3"}}
	for _, choice := range templateChoices {
		cases = append(cases, []string{"Predefined Schema", choice.Value, "Nullable Fields", "false"},
			[]string{"Predefined Schema", choice.Value, "Null Value Percentage", "30"})
	}
	for _, properties := range cases {
		toAvro(t, properties...).Next("success").Attr("mime.type", "application/avro-binary")
	}
}

func TestAnEndlessSchemaIsRefused(t *testing.T) {
	componenttest.New(t, GenerateRecord, "Schema Text", `{"type":"record","name":"r","fields":[{"name":"a","type":"r"},{"name":"b","type":"r"}]}`).
		Service("Record Writer", avro.RecordSetWriter).Invalid("must always hold another")
}

func TestAnUnknownKindIsNotSupported(t *testing.T) {
	componenttest.New(t, GenerateRecord, "quote", "Yoda.quote").Service("Record Writer", avro.RecordSetWriter).Invalid(`"Yoda.quote"`)
}
