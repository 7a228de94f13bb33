// Package flowfilev3 reads and writes the packages that carry FlowFiles, with
// their attributes, through files and requests: version 3 and the two before it.
package flowfilev3

import "runnel.example/runnel/component"

// Version is one of the package formats.
type Version int

// The formats. V2 and V3 hold any number of FlowFiles, and V1, a tar file, one.
const (
	V1 Version = iota + 1
	V2
	V3
)

var mimeTypes = [...]string{V1: "application/flowfile-v1", V2: "application/flowfile-v2", V3: "application/flowfile-v3"}

// MIMEType is the format's media type.
func (v Version) MIMEType() string { return mimeTypes[v] }

// VersionOf returns the format that has a media type.
func VersionOf(mimeType string) (Version, bool) {
	for v := V1; v <= V3; v++ {
		if v.MIMEType() == mimeType {
			return v, true
		}
	}
	return 0, false
}

// Attribute is one attribute of a packaged FlowFile.
type Attribute struct{ Name, Value string }

// Header is what comes before a FlowFile's content.
type Header struct {
	// Attributes are in the order of the package. A later one of the same name wins.
	Attributes []Attribute
	// Size is the length of the content, as the sender states it.
	Size int64
}

// A package may hold what one FlowFile can.
const (
	maxAttributes     = component.MaxAttributes
	maxAttributeBytes = component.MaxAttributeBytes
)

const (
	magic = "NiFiFF3"
	// longField in a field of two bytes says that the number is in the next four.
	longField = 0xffff
)
