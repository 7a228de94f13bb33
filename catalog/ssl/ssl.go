// Package ssl holds the controller services that provide TLS keys and trust.
package ssl

import "runnel.example/runnel/component"

// All lists the family's components.
var All = []*component.Type{}
