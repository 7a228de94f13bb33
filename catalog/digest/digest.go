// Package digest holds the processors that hash content and check its authentication code.
package digest

import "runnel.example/runnel/component"

// All lists the family's components.
var All = []*component.Type{CryptographicHashContent, VerifyContentMAC}
