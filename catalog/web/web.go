// Package web holds the processors that serve and call HTTP.
package web

import (
	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{ListenHTTP}

// laterService declares a reference to a service that Runnel does not have.
func laterService(s *component.Spec, name, api, doc string) *component.Property[any] {
	return component.Prop(s, name, component.ServiceOf[any](api), doc).Unsupported("there is no " + component.ShortName(api) + " service")
}
