package records

import (
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func onCSV(t testing.TB, processor *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(t, processor, properties...).Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter)
}

func withSchema(fields string) []string {
	return []string{"Schema Access Strategy", "schema-text-property", "Schema Text", `{"type":"record","name":"r","fields":[` + fields + `]}`}
}

// numbers is CSV of one column, from 1 up.
func numbers(n int) string {
	var text strings.Builder
	text.WriteString("n\n")
	for i := range n {
		fmt.Fprintln(&text, i+1)
	}
	return text.String()
}

func TestAWriterNamesTheRecordByItsPlaceInTheInput(t *testing.T) {
	content := strings.Replace(numbers(700), "\n600\n", "\nx\n", 1)
	for want, c := range map[string]struct {
		processor  *component.Type
		properties []string
	}{
		"splits":  {SplitRecord, []string{"Records Per Split", "7"}},
		"success": {SampleRecord, []string{"Sampling Strategy", "interval", "Sampling Interval", "100"}},
	} {
		run := componenttest.New(t, c.processor, c.properties...).Service("Record Reader", csv.CSVReader).
			Service("Record Writer", jsonrecord.JsonRecordSetWriter, withSchema(`{"name":"n","type":"int"}`)...)
		run.Enqueue(content)
		run.Drain()
		run.Next("failure").Content(content).Reason(`record 600: field "n"`)
		run.None(want, "original")
	}
}

func BenchmarkProcessors(b *testing.B) {
	const header, row = "id,name,city,amount,paid\n", "%d,Ada Lovelace,London,%d.25,true\n"
	schema := withSchema(`{"name":"id","type":"int"},{"name":"name","type":"string"},{"name":"city","type":"string"},{"name":"amount","type":"double"},{"name":"paid","type":"boolean"}`)
	for _, c := range []struct {
		name       string
		processor  *component.Type
		rows       int
		properties []string
	}{
		{"convert", ConvertRecord, 10_000, nil},
		{"split into ones", SplitRecord, 10_000, []string{"Records Per Split", "1"}},
		{"split into thousands", SplitRecord, 10_000, []string{"Records Per Split", "1000"}},
		{"merge ones", MergeRecord, 1, nil},
		{"merge thousands", MergeRecord, 1000, []string{"Maximum Number of Records", "100000"}},
		{"validate", ValidateRecord, 10_000, nil},
		{"validate ones", ValidateRecord, 1, nil},
		{"sample", SampleRecord, 10_000, []string{"Reservoir Size", "100"}},
	} {
		// An operation is one record.
		b.Run(c.name, func(b *testing.B) {
			run := componenttest.New(b, c.processor, c.properties...).Service("Record Reader", csv.CSVReader, append(schema, "Treat First Line as Header", "true")...).
				Service("Record Writer", jsonrecord.JsonRecordSetWriter).Start()
			content := []byte(header)
			for i := range c.rows {
				content = fmt.Appendf(content, row, i, i)
			}
			for range (b.N + c.rows - 1) / c.rows {
				run.Enqueue(string(content))
			}
			b.ReportAllocs()
			b.ResetTimer()
			run.Drain()
		})
	}
}
