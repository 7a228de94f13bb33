// Package scan has the processors that route FlowFiles by the terms of a dictionary file.
package scan

import (
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
)

// All lists the family's types.
var All = []*component.Type{ScanAttribute, ScanContent}

const (
	standard = "org.apache.nifi.processors.standard."

	dictionaryDetails = "A text dictionary is UTF-8, with one term a line. Blank lines and a byte order mark are passed over, and case matters. " +
		"If it gives no terms, or if every line has a comma or every line a semicolon, it is used as it is, but a warning says so and verification fails. " +
		reload.Details + "\n\nIts flow tests also run on Apache NiFi 2.11."
)

// verdict declares the two ways out, and returns what chooses between them.
func verdict(s *component.Spec, matchedDoc string) func(f component.FlowFile, found bool) *component.Relationship {
	matched, unmatched := s.Relationship("matched", matchedDoc), s.Relationship("unmatched", "All other FlowFiles.")
	return func(f component.FlowFile, found bool) *component.Relationship {
		if f.Report(component.Event{Type: component.Route}); found {
			return matched
		}
		return unmatched
	}
}
