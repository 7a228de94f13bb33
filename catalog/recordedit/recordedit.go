// Package recordedit holds the processors that work on records by RecordPath.
package recordedit

import (
	"errors"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const standard = "org.apache.nifi.processors.standard."

// All lists the package's components.
var All = []*component.Type{CalculateRecordStats, DeduplicateRecord, ForkRecord, PartitionRecord, RemoveRecordField, RenameRecordField, UpdateRecord}

var errNoPaths = errors.New("add at least one property with a RecordPath")

const recordsProcessed = "Records Processed"

func declareServices(s *component.Spec) (*component.Property[record.ReaderFactory], *component.Property[record.WriterFactory]) {
	return recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"), recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer")
}

// workspace is the memory for one FlowFile's paths.
type workspace struct {
	recordpath.Evaluator
	arena record.Arena
}

var workspaces = sync.Pool{New: func() any {
	w := new(workspace)
	w.Arena = &w.arena
	return w
}}

func borrowWorkspace() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) giveBack() {
	w.Release()
	w.arena.Reset()
	w.MatchNull = false
	workspaces.Put(w)
}

// pathProperty is a property whose value is a RecordPath, which may differ for each FlowFile.
type pathProperty = component.Entry[*component.Expression[*recordpath.Path]]

func pathsFor(f component.FlowFile, properties []pathProperty) (paths []*recordpath.Path, err error) {
	paths = make([]*recordpath.Path, len(properties))
	for i, property := range properties {
		if paths[i], err = property.Value.Eval(f); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// propertyError is a failure of one property on one record.
type propertyError struct {
	property string
	err      error
}

func (e propertyError) Error() string { return "property " + e.property + ": " + e.err.Error() }
func (e propertyError) Unwrap() error { return e.err }

// inRecord locates a property's failure. Records count from 1.
func inRecord(number int64, property string, err error) error {
	return &record.Malformed{Record: number, Err: propertyError{property, err}}
}

// inNiFiOrder sorts dynamic properties as NiFi's hash table of properties has them. Flows depend
// on that order, which decides that of new columns and what one edit sees of another.
func inNiFiOrder[H any](properties []component.Entry[H], declared int) []component.Entry[H] {
	bucket := func(property component.Entry[H]) int {
		return javastring.Bucket(287+47*javastring.Hash(property.Name), 16, len(properties)+declared+1)
	}
	return slices.SortedStableFunc(slices.Values(properties), func(a, b component.Entry[H]) int { return bucket(a) - bucket(b) })
}
