// Package enrich holds the processors that send a copy of some records to be enriched, and join the result to them.
package enrich

import (
	"context"

	"github.com/google/uuid"

	"runnel.example/runnel/component"
)

// All lists the package's components.
var All = []*component.Type{ForkEnrichment, JoinEnrichment}

// The attributes that pair two FlowFiles, and the two roles.
const (
	groupAttr = "enrichment.group.id"
	roleAttr  = "enrichment.role"

	originalRole   = "ORIGINAL"
	enrichmentRole = "ENRICHMENT"
)

// ForkEnrichment makes the pair of FlowFiles that JoinEnrichment joins.
var ForkEnrichment = component.Transform("org.apache.nifi.processors.standard.ForkEnrichment",
	"Makes two of a FlowFile, marked so that JoinEnrichment can pair them again.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("fork", "join", "enrich", "record")
		s.Details("Connect original straight to [JoinEnrichment](JoinEnrichment.md). " +
			"Send enrichment through whatever replaces its content with the added data, such as InvokeHTTP, and then there too. The content is not copied.")
		s.FreeOfEffects()
		s.Writes(groupAttr, "A new identifier, which the two share.")
		s.Writes(roleAttr, "ORIGINAL or ENRICHMENT.")
		original := s.Relationship("original", "The FlowFile itself.")
		enrichment := s.Relationship("enrichment", "Its clone.")
		return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			f.Set(groupAttr, uuid.NewString())
			f.Set(roleAttr, originalRole)
			clone := f.Session().Clone(f)
			clone.Set(roleAttr, enrichmentRole)
			return original, f.Session().Transfer(clone, enrichment)
		}
	})
