package parameters

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
)

// Reference points at the context of a name. It returns nil if there is none.
func Reference(v resource.View, contextName string) *wire.ParameterContextReferenceEntity {
	c := v.Document.Context(contextName)
	if c == nil {
		return nil
	}
	ref := &wire.ParameterContextReferenceEntity{ID: c.ID, Permissions: v.Permissions(control.Component, c.ID)}
	if ref.Permissions.CanRead {
		ref.Component = &wire.ParameterContextReference{ID: c.ID, Name: c.Name}
	}
	return ref
}
