package lookup

import (
	"context"
	"errors"
	"slices"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// LookupRecord enriches and routes records by what a service finds.
var LookupRecord = component.Transform(standard+"LookupRecord",
	"Looks up fields of each record in a lookup service, adds what is found, and can route the records by whether anything was.", declareLookupRecord)

const (
	toSuccess, byMatch    = "route-to-success", "route-to-matched-unmatched"
	wholeRecord, byFields = "insert-entire-record", "record-fields"
	toResultPath, inPlace = "use-property", "replace-existing-values"
)

const lookupRecordDetails = "Each added property is a coordinate of the lookup: its name is one that the service asks for, such as `key`, and its value is a " +
	"[RecordPath](../recordpath.md). A record does not match if a path selects nothing, only null, or several values. What does not match is written unchanged.\n\n" +
	"With Replace Existing Values the names do not matter. Every value that a path selects is looked up and replaced, and a record matches if all were found.\n\n" +
	"A writer that inherits its schema gets one that holds every enriched record, for matched and unmatched alike. If a record late in the FlowFile changes that schema, " +
	"the content is read and looked up a second time. Give the writer a schema, or set Cache Size, where lookups are costly.\n\n" +
	"A FlowFile with no records gives no output."

type pathProperty = component.Expression[*recordpath.Path]

type lookupRecord struct {
	reader                      *component.Property[record.ReaderFactory]
	writer                      *component.Property[record.WriterFactory]
	finder                      *component.Property[service.Finder]
	root, result                *pathProperty
	routing, contents, strategy *component.Property[string]
	cacheSize                   *component.Property[int]
	keys                        *component.Dynamic[*pathProperty]

	success, matched, unmatched *component.Relationship
	// soleKey is the service's, when values are replaced in place.
	soleKey string
}

func declareLookupRecord(s *component.Spec) component.TransformFunc {
	l := &lookupRecord{
		reader: recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"),
		writer: recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer"),
		finder: component.Prop(s, "Lookup Service", service.Lookup, "The service to look in.").Formerly("lookup-service"),
		root: component.Expr(s, "Root Record Path", recordpath.Kind,
			"Selects nested records, or arrays of them, to look up one by one. The other paths then start at each. The outer record matches if there are some and all match.").Optional(),
		routing: component.Prop(s, "Routing Strategy", component.Choices(
			component.Choice{Value: toSuccess, Label: "Route to 'success'", Doc: "All records stay together."},
			component.Choice{Value: byMatch, Label: "Route to 'matched' or 'unmatched'", Doc: "Up to two FlowFiles, by whether something was found."},
		), "Where the records go.").Default(toSuccess).Formerly("routing-strategy"),
		contents: component.Prop(s, "Record Result Contents", component.Choices(
			component.Choice{Value: wholeRecord, Label: "Insert Entire Record", Doc: "It becomes the value at Result RecordPath."},
			component.Choice{Value: byFields, Label: "Insert Record Fields", Doc: "Its fields are added to the record at Result RecordPath, which may be `/`."},
		), "What becomes of a result that is a record.").Default(wholeRecord).Formerly("result-contents"),
		strategy: component.Prop(s, "Record Update Strategy", component.Choices(
			component.Choice{Value: inPlace, Label: "Replace Existing Values", Doc: "In place of each value that was looked up."},
			component.Choice{Value: toResultPath, Label: `Use "Result RecordPath" Property`, Doc: "At Result RecordPath."},
		), "Where a result is put.").Default(toResultPath).Formerly("record-update-strategy"),
	}
	l.result = component.Expr(s, "Result RecordPath", recordpath.Kind, "The fields that get the result. Without it, records are only routed.").
		Optional().When(l.strategy, toResultPath).Formerly("result-record-path")
	l.cacheSize = component.Prop(s, "Cache Size", component.NonNegativeInt, "How many results, misses included, are remembered within one FlowFile.").
		Default("0").Environment().Formerly("record-path-lookup-miss-result-cache-size")
	l.keys = component.DynamicExpr(s, "Name of a coordinate", recordpath.Kind, "The RecordPath of the value to look up.")

	divides := func() bool { return l.routing.Get() == byMatch }
	l.success = s.Relationship("success", "All the records.").When(func() bool { return !divides() })
	l.matched = s.Relationship("matched", "The records that were found.").When(divides)
	l.unmatched = s.Relationship("unmatched", "The other records.").When(divides)
	s.Failure("failure", "FlowFiles that could not be read, looked up or written, unchanged.")
	s.Tags("lookup", "enrich", "join", "route", "record")
	s.Details(lookupRecordDetails)
	s.Validate(l.validate)
	return l.transform
}

func (l *lookupRecord) validate() (err error) {
	required := l.finder.Get().RequiredKeys()
	switch {
	case len(l.keys.All()) == 0:
		return errNoKeys
	case l.strategy.Get() == inPlace && len(required) != 1:
		return l.finder.Invalidf("must need exactly one key to replace existing values, and it needs %d", len(required))
	case l.strategy.Get() == inPlace:
		l.soleKey = required[0]
		return nil
	}
	for _, key := range required {
		if !slices.ContainsFunc(l.keys.All(), func(e component.Entry[*pathProperty]) bool { return e.Name == key }) {
			err = errors.Join(err, l.finder.Invalidf("needs the key %q: add a property of that name, with the RecordPath of its value", key))
		}
	}
	return err
}

func (l *lookupRecord) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	e := enrichers.Get().(*enricher)
	defer e.giveBack()
	if err := e.prepare(ctx, l, f); err != nil {
		return nil, err
	}
	routes, parts := [2]*component.Relationship{l.success}, make([]recordio.Part, 2)
	var partOf func(int) int
	if l.routing.Get() == byMatch {
		routes, partOf = [2]*component.Relationship{l.matched, l.unmatched}, e.partOf
	}
	rewrite := recordio.Rewrite{Reader: l.reader.Get(), Writer: l.writer.Get(), Edit: e.edit}
	if _, err := rewrite.Divide(ctx, f, parts, partOf); err != nil {
		return nil, err
	}
	session := f.Session()
	for i, part := range parts {
		if part.FlowFile == nil {
			continue
		}
		session.Count("Records Processed", part.Count)
		session.Count("Records Routed to "+routes[i].Name, part.Count)
		part.FlowFile.Report(component.Event{Type: component.Route, Details: routes[i].Name})
		if err := session.Transfer(part.FlowFile, routes[i]); err != nil {
			return nil, err
		}
	}
	return component.Drop, nil
}
