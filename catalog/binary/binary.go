// Package binary has the processors that cut and encode content as bytes, whatever it holds.
package binary

import "runnel.example/runnel/component"

// All lists the family's types.
var All = []*component.Type{EncodeContent, ModifyBytes, SegmentContent, SplitContent}

const (
	standard     = "org.apache.nifi.processors.standard."
	testedOnNiFi = "\n\nIts flow tests also run on Apache NiFi 2.11."
)
