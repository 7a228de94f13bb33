package recordedit

import (
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestARecordThatTheWriterRefusesHasItsNumberInTheInput(t *testing.T) {
	const content = "kind,text\nx,a\nx,b\ny,c\nx,€\n"
	for _, processor := range []*component.Type{PartitionRecord, DeduplicateRecord} {
		run := componenttest.New(t, processor, "kind", "/kind").
			Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter, "Character Set", "US-ASCII")
		run.Enqueue(content)
		run.Drain()
		run.Next("failure").Content(content).Reason("record 4: the Character Set cannot hold")
	}
}
