// Package jolt holds the processors that reshape JSON documents and records with Jolt specifications.
package jolt

import (
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/jolt"
)

const (
	bundle = "nifi-jolt-nar"
	// maxPooled is the most memory for text that a workspace may have used and still be used again.
	maxPooled = 8 << 20
)

// All lists the package's components.
var All = []*component.Type{TransformJSON, TransformRecord}

// workspace is the memory that one call works in.
type workspace struct {
	jolt.Workspace
	out      []byte
	recorder jolt.Recorder
	records  []record.Record
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// release gives the workspace back, unless a large input may have swollen it.
func (w *workspace) release(inputSize int64) {
	if inputSize <= maxPooled && cap(w.out) <= maxPooled {
		w.Reset()
		w.recorder.Forget()
		workspaces.Put(w)
	}
}
