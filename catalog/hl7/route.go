package hl7

import (
	"context"
	"fmt"

	"runnel.example/runnel/catalog/hl7/internal/query"
	"runnel.example/runnel/component"
)

// Route sends a copy of a message to each query that it matches.
var Route = component.Transform("org.apache.nifi.processors.hl7.RouteHL7",
	"Sends a copy of an HL7 message to the relationship of each query that it matches.", declareRoute).In(bundle)

const routeDetails = "```" + `
SELECT MESSAGE WHERE MSH.9.1 = 'ADT' AND PID.8 NOT NULL

DECLARE result AS REQUIRED OBX
SELECT MESSAGE WHERE result.3.1 = 'GLU' AND result.5 > 7.8   # in one and the same OBX
` + "```" + `

| Form | Meaning |
| --- | --- |
| PID.5, PID.5.1, PID.5.1.2 | A field, a component, a subcomponent: in every PID segment, and every repetition of the field. Values keep their escape sequences, and their parts are joined by ^. |
| DECLARE a AS REQUIRED OBX, b AS OPTIONAL NTE | Each name stands for one segment at a time, and the query matches if any choice does. A message without a REQUIRED segment does not match; a missing OPTIONAL one is null. |
| =, != | Compare text. A comparison holds if it does for any of the values, and never for an empty field. |
| <, <=, >, >= | Compare numbers. They are false for anything else. |
| IS NULL, NOT NULL | Whether a segment is missing, or all the values are empty |
| NOT, AND, OR, ( ) | AND and OR apply from left to right, so a OR b AND c is (a OR b) AND c. |
| 'text', "text", 12, -0.5 | Literals. In text, a backslash escapes a quote, or makes r, n or t a control character. |

A query that needs more than 50 million steps on a message sends it to failure.

` + messageNotes

func declareRoute(s *component.Spec) component.TransformFunc {
	s.Tags("hl7", "healthcare", "route", "query")
	s.FreeOfEffects()
	s.Details(routeDetails)
	read := declareReader(s)
	original := s.Relationship("original", "Every message that could be read, whether it matched or not.")
	s.Failure("failure", "FlowFiles that are not an HL7 message, unchanged.")
	queries := component.DynamicProp(s, "Relationship", component.NewKind("HL7 query", query.Compile), "A query that selects MESSAGE.").Routes(nil)
	routeAttr := s.Writes("RouteHL7.Route", "On a copy: the name of its relationship.")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		m, err := read(f)
		if err != nil {
			return nil, err
		}
		for _, q := range queries.All() {
			matches, err := q.Value.Get().Matches(m)
			if err != nil {
				return nil, fmt.Errorf("the query %q: %w", q.Name, err)
			}
			if !matches {
				continue
			}
			copied := f.Session().Clone(f)
			copied.Set(routeAttr, q.Name)
			copied.Report(component.Event{Type: component.Route})
			if err := f.Session().Transfer(copied, q.Route); err != nil {
				return nil, err
			}
		}
		return original, nil
	}
}
