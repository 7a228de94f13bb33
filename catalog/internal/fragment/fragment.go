// Package fragment holds the attributes by which the pieces of a split are merged again.
package fragment

import (
	"strconv"

	"github.com/google/uuid"

	"runnel.example/runnel/component"
)

// The attributes, by NiFi's names.
const (
	ID           = "fragment.identifier"
	Index        = "fragment.index"
	Count        = "fragment.count"
	OriginalName = "segment.original.filename"
)

// Split is a FlowFile that is being cut into pieces.
type Split struct {
	parent      component.FlowFile
	earlierName string
	hadName     bool
}

// Begin puts what all pieces have in common on the parent, so that they inherit one copy of it.
func Begin(parent component.FlowFile, count int) Split {
	s := Split{parent: parent}
	s.earlierName, s.hadName = parent.Attr(OriginalName)
	parent.Set(OriginalName, parent.Get("filename"))
	parent.Set(ID, uuid.NewString())
	parent.Set(Count, strconv.Itoa(count))
	return s
}

// End takes back from the parent what was only for the pieces.
func (s Split) End() {
	if s.hadName {
		s.parent.Set(OriginalName, s.earlierName)
	} else {
		s.parent.Remove(OriginalName)
	}
}
