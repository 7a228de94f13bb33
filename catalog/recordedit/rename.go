package recordedit

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// RenameRecordField gives new names to the fields that RecordPaths select.
var RenameRecordField = component.Transform(standard+"RenameRecordField", "Renames fields in each record.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("rename", "record", "recordpath", "field", "schema")
		s.Details("The property `//*` with the value `${field.name:toUpper()}` renames every field, those that are null included. " +
			"A FlowFile fails if a name is empty, or if a record would have it twice. Array elements and map entries are passed over." + editorDetails)
		properties := component.DynamicExpr(s, "RecordPath", component.String, "The new name of the fields that the path selects. "+variablesDoc)
		var rules []rule
		s.Validate(func() (err error) {
			rules, err = parseRules(properties, 2)
			return err
		})
		return declareEditor(s, func(f component.FlowFile, w *workspace) ([]edit, error) {
			w.MatchNull = true
			edits, v := make([]edit, len(rules)), &variables{flowFile: f, w: w}
			for i, rule := range rules {
				edits[i] = edit{rule.path.String(), rename(v, rule)}
			}
			return edits, nil
		})
	})

func rename(v *variables, rule rule) func(*record.Record, int64) error {
	var names []string
	return func(r *record.Record, number int64) error {
		fields, err := v.w.Select(rule.path, r)
		if err != nil {
			return err
		}
		names = names[:0]
		for _, f := range fields {
			name, err := v.eval(rule.value, f, number)
			if err != nil {
				return err
			}
			names = append(names, name)
		}
		return v.w.Rename(fields, names)
	}
}
