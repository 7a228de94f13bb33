package engine

import (
	"time"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
)

// Specimen is a FlowFile to try a processor or an expression on. It keeps its uuid
// attribute if Runnel could have made that, and zero times mean now.
type Specimen struct {
	Sample
	// Size is that of the content, which an expression needs without the content itself.
	Size                  int64
	Entered, LineageStart time.Time
}

// View returns what an expression sees of it.
func (s *Specimen) View() expression.Attributes {
	now := time.Now().UnixNano()
	f := &flowfile.FlowFile{ID: 1, Epoch: flowfile.NewEpoch(), Entered: now, LineageStart: now, Queued: now}
	s.describe(f)
	f.Content.Length = s.Size
	return new(session.Viewer).Of(f)
}

func (s *Specimen) copyInto(txn *store.Txn) (f *flowfile.FlowFile, err error) {
	f = txn.NewFile(time.Now().UnixNano())
	s.describe(f)
	var w content.Writer
	w.Begin(txn.Content)
	if _, err = w.Write(s.Content); err == nil {
		f.Content, err = w.Finish()
	}
	return f, err
}

func (s *Specimen) describe(f *flowfile.FlowFile) {
	if epoch, id, ok := flowfile.ParseUUID(s.Attributes[flowfile.UUIDAttr]); ok {
		f.Epoch, f.ID = epoch, id
	}
	if !s.Entered.IsZero() {
		f.Entered = s.Entered.UnixNano()
	}
	if !s.LineageStart.IsZero() {
		f.LineageStart = s.LineageStart.UnixNano()
	}
	var layer []byte
	for name, value := range s.Attributes {
		if name != flowfile.UUIDAttr {
			layer = attr.Append(layer, attr.Entry{Name: name, Value: value})
		}
	}
	f.Attrs.Base = attr.View(layer)
}
