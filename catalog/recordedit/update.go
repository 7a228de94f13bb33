package recordedit

import (
	"errors"
	"fmt"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const (
	literalValue = "literal-value"
	pathValue    = "record-path-value"
)

// UpdateRecord sets the fields that RecordPaths select.
var UpdateRecord = component.Transform(standard+"UpdateRecord", "Sets or adds fields in each record, from text, attributes or the record itself.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("update", "record", "recordpath", "field", "set", "add", "schema")
		s.Details("A value takes its field's type if that loses nothing: `7` stays a number in a field of numbers, and `007` or `abc` makes it text. " +
			"A field that the record lacks is added, with any records that lead to it. A field of a record that is null is left alone.\n\n" +
			"A replacement path that selects nothing gives null, and one that selects several fields gives a record of them. " +
			"In it, `.` is the field being set. The property `/` replaces the whole record." + editorDetails)
		var rules []rule
		var strategy *component.Property[string]
		transform := declareEditor(s, func(f component.FlowFile, w *workspace) ([]edit, error) {
			edits := make([]edit, len(rules))
			for i, rule := range rules {
				if edits[i].property = rule.path.String(); strategy.Get() == literalValue {
					edits[i].apply = setText(&variables{flowFile: f, w: w}, rule)
					continue
				}
				text, err := rule.value.Eval(f)
				if err != nil {
					return nil, err
				}
				replacement, err := recordpath.Cached(text)
				if err != nil {
					return nil, propertyError{rule.path.String(), err}
				}
				edits[i].apply = w.setFromPath(rule.path, replacement)
			}
			return edits, nil
		})
		strategy = component.Prop(s, "Replacement Value Strategy", component.Choices(
			component.Choice{Value: literalValue, Label: "Literal Value", Doc: "The value is text. " + variablesDoc},
			component.Choice{Value: pathValue, Label: "Record Path Value", Doc: "The value is a RecordPath, whose result is the new value."},
		), "What the values of the added properties are.").Default(literalValue).Formerly("replacement-value-strategy")
		properties := component.DynamicExpr(s, "RecordPath", component.String, "The new value of the fields that the path selects.")
		s.Validate(func() (err error) {
			rules, err = parseRules(properties, 3)
			for _, rule := range rules {
				if text, ok := rule.value.Literal(); ok && strategy.Get() == pathValue {
					if _, problem := recordpath.Cached(text); problem != nil {
						err = errors.Join(err, rule.value.Invalidf("%v", problem))
					}
				}
			}
			return err
		})
		return transform
	})

func setText(v *variables, rule rule) func(*record.Record, int64) error {
	return func(r *record.Record, number int64) error {
		fields, err := v.w.Select(rule.path, r)
		for _, f := range fields {
			text, err := v.eval(rule.value, f, number)
			if err == nil {
				err = v.w.Set(f, record.String(text), nil)
			}
			if err != nil {
				return err
			}
		}
		return err
	}
}

func (w *workspace) setFromPath(target, replacement *recordpath.Path) func(*record.Record, int64) error {
	return func(r *record.Record, _ int64) error {
		fields, err := w.Select(target, r)
		var selected []*recordpath.Field
		for i := 0; i < len(fields) && err == nil; i++ {
			// An absolute path gives every field the value from before the first was set.
			if i == 0 || !replacement.Absolute() {
				selected, err = w.SelectFrom(replacement, r, fields[i])
			}
			if err == nil {
				err = w.setSelected(fields[i], selected)
			}
		}
		return err
	}
}

func (w *workspace) setSelected(f *recordpath.Field, selected []*recordpath.Field) error {
	switch {
	case len(selected) == 0 && f.IsRoot():
		return nil
	case len(selected) == 0:
		return w.Set(f, record.Null(), nil)
	case len(selected) == 1 && (!f.IsRoot() || selected[0].Value.Kind() == record.KindRecord):
		return w.Set(f, selected[0].Value, selected[0].Type)
	}
	v, err := w.RecordOf(selected)
	if err != nil {
		return f.Fault(fmt.Errorf("the replacement selects several values, which make a record unless they are in arrayOf(): %w", err))
	}
	return w.Set(f, v, nil)
}
