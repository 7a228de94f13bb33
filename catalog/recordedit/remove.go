package recordedit

import (
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

var removable = component.Convert(recordpath.Kind, func(path *recordpath.Path) (*recordpath.Path, error) {
	if path.IsRoot() {
		return nil, errors.New("the whole record cannot be removed")
	}
	return path, nil
})

// RemoveRecordField takes out what RecordPaths select.
var RemoveRecordField = component.Transform(standard+"RemoveRecordField", "Removes fields, array elements or map entries from each record.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("remove", "delete", "drop", "record", "recordpath", "field", "schema")
		s.Details("A field leaves an inherited schema if no record has it any more, and is otherwise null where it was removed. " +
			"`*` and `//` also select fields that are null." + editorDetails)
		properties := component.DynamicExpr(s, "Any name", removable, "Selects what to remove.")
		var ordered []pathProperty
		s.Validate(func() error {
			if ordered = inNiFiOrder(properties.All(), 2); len(ordered) == 0 {
				return errNoPaths
			}
			return nil
		})
		return declareEditor(s, func(f component.FlowFile, w *workspace) ([]edit, error) {
			w.MatchNull = true
			paths, err := pathsFor(f, ordered)
			edits := make([]edit, len(paths))
			for i, path := range paths {
				edits[i] = edit{ordered[i].Name, func(r *record.Record, _ int64) error {
					fields, err := w.Select(path, r)
					if err != nil {
						return err
					}
					return w.Remove(fields)
				}}
			}
			return edits, err
		})
	})
