// Package query holds the processor that runs SQL over records.
package query

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{QueryRecord}
