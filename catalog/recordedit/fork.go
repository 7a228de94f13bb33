package recordedit

import (
	"context"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const (
	extractMode = "extract"
	splitMode   = "split"
)

// pathOrBlank gives nil for blank text, so that an expression can turn a property off.
var pathOrBlank = component.NewKind("RecordPath", func(text string) (*recordpath.Path, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return recordpath.Cached(text)
})

// ForkRecord makes a record of each element of an array.
var ForkRecord = component.Transform(standard+"ForkRecord", "Makes one record for each element of the arrays in a record.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("fork", "record", "recordpath", "array", "explode", "flatten", "unnest")
		s.Details("What a path selects is passed over unless it is an array, or a single record in a field that may also be an array, as an XML element that only some records repeat. In extract mode, so are elements that are not records.\n\n" +
			"In split mode, a record with several selected arrays is split by one after another, and an array that has had its turn keeps only its last element, as in NiFi. " +
			"See [RecordPath](../recordpath.md).")
		s.FreeOfEffects()
		reader, writer := declareServices(s)
		mode := component.Prop(s, "Mode", component.Choices(
			component.Choice{Value: extractMode, Label: "Extract", Doc: "Each element is a record."},
			component.Choice{Value: splitMode, Label: "Split", Doc: "The record is repeated, with one element in the array each time."},
		), "What is made of an element.").Default(splitMode).Formerly("fork-mode")
		withParents := component.Prop(s, "Include Parent Fields", component.Bool,
			"In extract mode, whether an element also gets the fields of the records around it. The nearest field of a name wins.").
			Default("false").Formerly("include-parent-fields")
		properties := component.DynamicExpr(s, "Any name", pathOrBlank, "Selects the arrays.")
		forked := s.Relationship("fork", "One FlowFile with all the new records.")
		original := s.Relationship("original", "The FlowFiles that were forked.")
		s.Failure("failure", "FlowFiles that could not be forked, unchanged.")
		var ordered []pathProperty
		s.OnStart(func(context.Context) error {
			ordered = inNiFiOrder(properties.All(), 4)
			return nil
		})
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			paths, err := pathsFor(f, ordered)
			if err != nil {
				return nil, err
			}
			k := fork{workspace: borrowWorkspace(), properties: ordered, paths: paths, split: mode.Get() == splitMode}
			defer k.giveBack()
			if !k.split && withParents.Get() {
				k.parents = &parentFields{}
				// A schema that the writer has of its own may ask for the forked array too.
				given, err := writer.Get().SchemaFor(ctx, f, record.NewSchema())
				if err != nil {
					return nil, err
				}
				k.parents.whole = len(given.Fields) > 0
			}
			child := f.Session().Child(f)
			rewrite := recordio.Rewrite{Reader: reader.Get(), Writer: writer.Get(), Edit: k.edit, IfEmpty: func() *record.Schema { return k.declared }}
			read, written, err := rewrite.Run(ctx, f, child)
			if err != nil {
				return nil, err
			}
			f.Session().Count(recordsProcessed, read)
			f.Session().Count("Records Generated", written)
			return original, f.Session().Transfer(child, forked)
		}
	})

// fork is the forking of one FlowFile.
type fork struct {
	*workspace
	properties []pathProperty
	paths      []*recordpath.Path
	split      bool
	// parents is nil unless their fields are included.
	parents *parentFields
	// declared is the schema that the elements of the first array would have had.
	declared *record.Schema
	// pending is the extracted records that are not written yet, and joined their memory.
	pending []record.Record
	joined  record.Arena
}

func (k *fork) edit(batch []record.Record, before int64, write func([]record.Record) error) error {
	k.arena.Reset()
	for i := range batch {
		for j, path := range k.paths {
			if path == nil {
				continue
			}
			k.Reset()
			arrays, err := k.Select(path, &batch[i])
			if err != nil {
				return inRecord(before+int64(i)+1, k.properties[j].Name, err)
			}
			for _, array := range arrays {
				if k.split {
					err = k.splitBy(array, batch[i:i+1], write)
				} else {
					err = k.extract(array, write)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return k.flush(write)
}

// elementsOf takes a single record for an array of one, if its field may be an array too.
func elementsOf(f *recordpath.Field) []record.Value {
	isArray := func(t *record.Type) bool { return t.Kind == record.KindArray }
	if f.Value.Kind() == record.KindRecord && f.Type != nil && slices.ContainsFunc(f.Type.Choices, isArray) {
		return []record.Value{f.Value}
	}
	return f.Value.Array()
}

func (k *fork) splitBy(array *recordpath.Field, one []record.Record, write func([]record.Record) error) error {
	for element := range slices.Chunk(elementsOf(array), 1) {
		if err := k.Replace(array, record.Array(element)); err != nil {
			return err
		}
		if err := write(one); err != nil {
			return err
		}
	}
	return nil
}

func (k *fork) extract(array *recordpath.Field, write func([]record.Record) error) error {
	if t := array.Type; k.declared == nil && t != nil && t.Elem != nil && t.Elem.Schema != nil {
		k.declared = k.parents.addTo(record.New(t.Elem.Schema), array, &k.joined).Schema
	}
	for _, element := range elementsOf(array) {
		if r := element.Record(); r != nil {
			k.pending = append(k.pending, k.parents.addTo(*r, array, &k.joined))
		}
		if len(k.pending) == record.BatchSize {
			if err := k.flush(write); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *fork) flush(write func([]record.Record) error) error {
	if len(k.pending) == 0 {
		return nil
	}
	err := write(k.pending)
	k.pending = k.pending[:0]
	k.joined.Reset()
	return err
}
