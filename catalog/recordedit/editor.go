package recordedit

import (
	"context"
	"errors"
	"iter"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// editorDetails is what the processors that edit records in place have in common.
const editorDetails = "\n\nThe properties apply one after another, in the order that NiFi gives them, which follows from a hash of their names. " +
	"Put edits that depend on each other in separate processors.\n\n" +
	"A writer that inherits its schema gets one that holds every edited record. If a late record changes that schema, " +
	"the content is read and edited a second time. See [RecordPath](../recordpath.md)."

// edit is what one property does to each record of one FlowFile. Records count from 1.
type edit struct {
	property string
	apply    func(r *record.Record, number int64) error
}

// declareEditor declares a processor that applies some edits to each record.
func declareEditor(s *component.Spec, editsFor func(f component.FlowFile, w *workspace) ([]edit, error)) component.TransformFunc {
	s.FreeOfEffects()
	reader, writer := declareServices(s)
	message := s.Writes("record.error.message", "On failure, what could not be read, edited or written.")
	success := s.Relationship("success", "The edited FlowFiles.")
	s.Failure("failure", "FlowFiles that could not be edited, unchanged.")
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		w := borrowWorkspace()
		defer w.giveBack()
		var count int64
		edits, err := editsFor(f, w)
		if err == nil {
			rewrite := recordio.Rewrite{Reader: reader.Get(), Writer: writer.Get(), Edit: w.applying(edits)}
			_, count, err = rewrite.Run(ctx, f, f)
		}
		if err != nil {
			return nil, &component.Failure{Err: err, Attributes: map[string]string{message: err.Error()}}
		}
		f.Session().Count(recordsProcessed, count)
		return success, nil
	}
}

func (w *workspace) applying(edits []edit) func([]record.Record, int64, func([]record.Record) error) error {
	return func(batch []record.Record, before int64, write func([]record.Record) error) error {
		w.arena.Reset()
		for i := range batch {
			number := before + int64(i) + 1
			for _, edit := range edits {
				w.Reset()
				if err := edit.apply(&batch[i], number); err != nil {
					return inRecord(number, edit.property, err)
				}
			}
		}
		return write(batch)
	}
}

// rule is a property whose name is a RecordPath.
type rule struct {
	path  *recordpath.Path
	value *component.Expression[string]
}

// parseRules is for a Validate hook. declared is how many other properties there are.
func parseRules(properties *component.Dynamic[*component.Expression[string]], declared int) (rules []rule, err error) {
	if len(properties.All()) == 0 {
		return nil, errNoPaths
	}
	for _, property := range inNiFiOrder(properties.All(), declared) {
		path, problem := recordpath.Cached(property.Name)
		if problem != nil {
			err = errors.Join(err, property.Value.Invalidf("in its name, %v", problem))
		}
		rules = append(rules, rule{path, property.Value})
	}
	return rules, err
}

const variablesDoc = "Besides attributes, it can refer to `field.name`, `field.value`, `field.type` and `record.index`, which counts from 1."

// variables is what an expression sees of a selected field, ahead of the FlowFile's attributes.
type variables struct {
	flowFile component.FlowFile
	w        *workspace
	field    *recordpath.Field
	number   int64
}

func (v *variables) eval(value *component.Expression[string], f *recordpath.Field, number int64) (string, error) {
	if text, ok := value.Literal(); ok {
		return text, nil
	}
	v.field, v.number = f, number
	text, err := value.Compiled().Eval(v)
	if err != nil {
		return "", f.Fault(err)
	}
	return text, nil
}

func (v *variables) Lookup(name string) (string, bool) {
	switch name {
	case "field.name":
		return v.field.Name, true
	case "field.value":
		return v.w.Text(v.field.Value), !v.field.Value.IsNull()
	case "field.type":
		return typeName(v.field), true
	case "record.index":
		return strconv.FormatInt(v.number, 10), true
	}
	return v.flowFile.Lookup(name)
}

func (v *variables) Names() iter.Seq[string] {
	own := map[string]bool{"field.name": true, "field.value": true, "field.type": true, "record.index": true}
	return func(yield func(string) bool) {
		for name := range own {
			if !yield(name) {
				return
			}
		}
		for name := range v.flowFile.Names() {
			if !own[name] && !yield(name) {
				return
			}
		}
	}
}

// typeName is NiFi's name for a field's declared type. To NiFi an unknown field is a choice.
func typeName(f *recordpath.Field) string {
	kind := f.Value.Kind()
	switch {
	case f.Type != nil:
		kind = f.Type.Kind
	case f.Value.IsNull():
		kind = record.KindChoice
	}
	if kind == record.KindBytes {
		kind = record.KindArray
	}
	return strings.ToUpper(kind.String())
}
