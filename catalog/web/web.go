// Package web holds the processors that serve and call HTTP.
package web

import "runnel.example/runnel/component"

// All lists the family's components.
var All = []*component.Type{InvokeHTTP, ListenHTTP}
