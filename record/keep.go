package record

import "strings"

// Keep is [Record.Clone] for a record that will be written later as if it had never been
// copied: one that is unchanged keeps its [Source].
func (r Record) Keep() Record {
	kept := r.Clone()
	if source := r.Source(); source != nil {
		own := *source
		own.Text, own.snapshot = strings.Clone(own.Text), make([]Value, snapshotSize(kept.Values))
		fillSnapshot(own.snapshot, kept.Values)
		kept.source = &own
	}
	return kept
}
