package flowfilev3

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
)

// Writer writes FlowFiles to a package. It needs no closing.
type Writer struct {
	out            io.Writer
	version        Version
	header, fields []byte
}

// NewWriter returns a writer of a package. One of V1 must get one FlowFile only.
func NewWriter(w io.Writer, version Version) *Writer { return &Writer{out: w, version: version} }

// Write adds a FlowFile, whose content must have the given size.
func (w *Writer) Write(attributes iter.Seq2[string, string], size int64, content io.Reader) error {
	if w.version == V1 {
		return writeTar(w.out, attributes, size, content)
	}
	count := 0
	w.header, w.fields = w.header[:0], w.fields[:0]
	for name, value := range attributes {
		w.fields = append(appendField(w.fields, len(name)), name...)
		w.fields = append(appendField(w.fields, len(value)), value...)
		count++
	}
	if w.version == V3 {
		w.header = append(w.header, magic...)
	}
	w.header = append(appendField(w.header, count), w.fields...)
	w.header = binary.BigEndian.AppendUint64(w.header, uint64(size))
	if _, err := w.out.Write(w.header); err != nil {
		return err
	}
	n, err := io.Copy(w.out, content)
	if err == nil && n != size {
		return fmt.Errorf("the content has %d bytes, not the %d stated", n, size)
	}
	return err
}

func appendField(dst []byte, n int) []byte {
	if n < longField {
		return binary.BigEndian.AppendUint16(dst, uint16(n))
	}
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16(dst, longField), uint32(n))
}
