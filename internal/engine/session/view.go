package session

import (
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/store/flowfile"
)

// Viewer shows stored FlowFiles to expressions as a processor would see them, with
// fileSize and the other properties. It is for one goroutine.
type Viewer struct {
	session Session
	handle  flowFile
}

// Of returns a view that is valid until the next.
func (v *Viewer) Of(f *flowfile.FlowFile) expression.Attributes {
	v.handle.session, v.handle.version = &v.session, version{file: f, content: f.Content}
	return &v.handle
}
