package jsonrecord

import (
	"io"
	"math"
	"sync"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/record"
)

// flushSize is how much output is gathered before it is written.
const flushSize = 64 << 10

// writer puts encoded records together, and sends them on.
type writer struct {
	encoder
	home *sync.Pool
	// separator goes between objects that are in no array.
	separator byte
	codec     *codec.Codec
	level     int
	// compressor outlives an output, since it takes longer to set up than a small one does to write.
	compressor io.WriteCloser

	out         io.Writer
	compressing bool
	inArray     bool
	schema      *record.Schema
	written     record.Written
}

func (w *writer) start(out io.Writer, s *record.Schema, header []byte, attributes map[string]string, inArray bool) {
	w.out, w.compressing, w.inArray, w.schema = out, false, inArray, s
	if w.written = (record.Written{MIMEType: "application/json", Attributes: attributes}); w.codec != nil {
		w.written.MIMEType = w.codec.MIMETypes[0]
	}
	if w.Out = append(w.Out[:0], header...); inArray {
		w.OpenArray()
	}
}

func (w *writer) Write(batch []record.Record) error {
	for i := range batch {
		if w.inArray {
			w.Element(w.written.Count == 0)
		} else if w.written.Count > 0 {
			w.Out = append(w.Out, w.separator)
		}
		w.written.Count++
		if err := w.record(&batch[i], w.schema); err != nil {
			return &record.Malformed{Record: w.written.Count, Err: err}
		}
		if len(w.Out) >= flushSize {
			if err := w.flush(math.MaxInt32); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush takes the size of the whole output, as far as that is known.
func (w *writer) flush(size int64) (err error) {
	if w.codec != nil && !w.compressing {
		if w.compressor, err = w.codec.Encoder(w.compressor, w.out, w.level, size); err != nil {
			return err
		}
		w.out, w.compressing = w.compressor, true
	}
	_, err = w.out.Write(w.Out)
	w.Out = w.Out[:0]
	return err
}

func (w *writer) Finish() (record.Written, error) {
	if w.inArray {
		w.CloseArray()
	}
	err := w.flush(int64(len(w.Out)))
	if err == nil && w.compressing {
		err = w.compressor.Close()
	}
	written := w.written
	if w.out = nil; err == nil && cap(w.Out) <= 4*flushSize {
		w.home.Put(w)
	}
	return written, err
}
