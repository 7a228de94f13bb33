package infer

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// Strategy is the Schema Access Strategy of a reader that infers.
var Strategy = component.Choice{Value: "infer-schema", Label: "Infer Schema", Doc: "Reads the content once beforehand, to find types that hold all of its values."}

// Cache is a reader's Schema Inference Cache.
type Cache struct {
	service *component.Property[record.SchemaCache]
}

// DeclareCache declares the property. Unless strategy is nil, it counts only while that is [Strategy].
func DeclareCache(s *component.Spec, strategy component.Handle) Cache {
	property := component.Prop(s, "Schema Inference Cache", service.SchemaCache,
		"Where to look first, if the FlowFile has the attribute "+record.SchemaCacheAttribute+". A schema that is found there is not inferred.").
		Optional().Formerly("schema-inference-cache")
	if strategy != nil {
		property.When(strategy, Strategy.Value)
	}
	return Cache{property}
}

// Get returns the schema that a writer left for a FlowFile, or nil if it must be inferred.
func (c Cache) Get(attributes expression.Attributes) *record.Schema {
	if cache := c.service.Get(); cache != nil {
		if id, found := attributes.Lookup(record.SchemaCacheAttribute); found {
			return cache.Get(id)
		}
	}
	return nil
}
