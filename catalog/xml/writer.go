package xml

import (
	"errors"
	"io"
	"sync"

	"runnel.example/runnel/record"
)

// writer holds a buffer only during a call, so that thousands may be open at once.
type writer struct {
	printer
	out     io.Writer
	encoder io.WriteCloser
	aligner record.Aligner

	declaration, rootTag, recordTag string
	// raw has records written as they are, whatever the schema. endsLine says that a line feed ends the document.
	raw, endsLine bool
	written       record.Written
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

const flushSize = 128 << 10

var errSecondRoot = errors.New("an XML document has one root element: set the writer's Name of Root Tag to write more than one record")

func (w *writer) Write(batch []record.Record) error {
	defer w.release(w.borrow())
	for _, r := range batch {
		if w.written.Count++; w.written.Count == 1 {
			w.begin()
		}
		if err := w.record(r); err != nil {
			return &record.Malformed{Record: w.written.Count, Err: err}
		}
		if len(w.text) >= flushSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return w.flush()
}

func (w *writer) borrow() *[]byte {
	buffer := spareBuffers.Get().(*[]byte)
	w.text = (*buffer)[:0]
	return buffer
}

func (w *writer) release(buffer *[]byte) {
	*buffer, w.text = w.text, nil
	spareBuffers.Put(buffer)
}

func (w *writer) begin() {
	if w.text = append(w.text, w.declaration...); w.pretty && w.declaration != "" {
		w.text = append(w.text, '\n')
	}
	if w.rootTag != "" {
		w.open(w.rootTag)
	}
}

func (w *writer) record(r record.Record) (err error) {
	if w.rootTag == "" && w.written.Count > 1 {
		return errSecondRoot
	}
	schema, values := r.Schema, r.Values
	if !w.raw {
		schema = w.aligner.Schema
		if values, err = w.aligner.Align(r); err != nil {
			return err
		}
	}
	w.open(w.recordTag)
	inside := len(w.text)
	err = w.fields(schema, values)
	w.close(w.recordTag, len(w.text) > inside)
	return err
}

func (w *writer) flush() (err error) {
	if len(w.text) > 0 {
		_, err = w.out.Write(w.text)
		w.text = w.text[:0]
	}
	return err
}

func (w *writer) Finish() (record.Written, error) {
	if w.rootTag == "" && w.written.Count == 0 {
		return w.written, nil // a declaration alone would be no document
	}
	defer w.release(w.borrow())
	if w.rootTag != "" {
		if w.written.Count == 0 {
			w.begin()
		}
		w.close(w.rootTag, w.written.Count > 0)
	}
	if w.endsLine {
		w.text = append(w.text, '\n')
	}
	err := w.flush()
	if err == nil && w.encoder != nil {
		err = w.encoder.Close()
	}
	return w.written, err
}
