// Package records holds the processors that convert, split, merge and check sets of records.
package records

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{ConvertRecord}
