package recordio

import (
	"context"
	"fmt"
	"io"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// DefinitionAccess is [SchemaAccess] for a format that has a schema language of its own.
type DefinitionAccess struct{ access *SchemaAccess }

// DeclareDefinitionAccess declares the properties of the usual three strategies. declareText declares Schema Text among them.
func DeclareDefinitionAccess(s *component.Spec, byDefault string, declareText func(strategy component.Handle)) DefinitionAccess {
	byText := ByText
	byText.Doc = "Reads the schema in Schema Text."
	return DefinitionAccess{declareAccess(s, byDefault, []component.Choice{ByName, byText, ByReference}, declareText)}
}

// Definition returns what the registry has for some content, or nil if the strategy is [SchemaText].
// It takes a reference from the start of the content, so the records must be read from the same reader.
func (d DefinitionAccess) Definition(ctx context.Context, attributes expression.Attributes, content io.Reader) (*service.SchemaDefinition, error) {
	var id record.SchemaID
	var err error
	a := d.access
	switch a.strategy.Get() {
	case SchemaText:
		return nil, nil
	case SchemaName:
		id, err = a.named(attributes)
	default:
		id, err = a.reference.Get().ReadReference(ctx, attributes, content)
	}
	if err != nil {
		return nil, err
	}
	registry, ok := a.registry.Get().(service.SchemaDefinitions)
	if !ok {
		return nil, fmt.Errorf("%s: the service holds only Avro schemas; use one such as ConfluentSchemaRegistry", a.registry.Name())
	}
	definition, err := registry.Definition(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.registry.Name(), err)
	}
	return definition, nil
}
