package lane

import (
	"fmt"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/wire"
)

// AppendCheckpoint appends what the lane holds in memory, and its place in each run.
func (l *Lane) AppendCheckpoint(dst []byte) []byte {
	var codec flowfile.Codec
	dst = wire.AppendString(dst, l.order)
	dst = AppendFiles(dst, &codec, l.sorted[l.first:], l.heap)
	dst = wire.AppendUint(dst, uint64(len(l.runs)))
	for _, r := range l.runs {
		dst = wire.AppendUint(wire.AppendUint(wire.AppendUint(dst, r.id), uint64(r.offset)), uint64(r.unread))
		dst = AppendFiles(dst, &codec, r.next)
	}
	return dst
}

// DecodeLane reads what [Lane.AppendCheckpoint] wrote.
func (s *Spool) DecodeLane(d *wire.Decoder) (*Lane, error) {
	var codec flowfile.Codec
	l := s.NewLane(Order(d.Text()))
	if err := l.order.Check(); err != nil {
		return nil, err
	}
	for _, f := range DecodeFiles(d, &codec) {
		l.Push(f)
	}
	for range d.Count() {
		r := &run{id: d.Uint(), offset: int64(d.Uint()), unread: int64(d.Uint()), next: DecodeFiles(d, &codec)}
		if len(r.next) == 0 || r.offset < 0 || r.unread < 0 {
			return nil, wire.ErrMalformed
		}
		if !s.leftover[r.id] {
			return nil, fmt.Errorf("%s is missing, and held %d queued FlowFiles", s.path(r.id), r.unread)
		}
		delete(s.leftover, r.id)
		l.addRun(r)
		l.count += r.len()
	}
	return l, d.Err()
}

// AppendFiles appends a count, and then the FlowFiles of all the lists.
func AppendFiles(dst []byte, codec *flowfile.Codec, lists ...[]*flowfile.FlowFile) []byte {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	dst = wire.AppendUint(dst, uint64(count))
	for _, list := range lists {
		for _, f := range list {
			dst = codec.Append(dst, f)
		}
	}
	return dst
}

// DecodeFiles reads what [AppendFiles] wrote.
func DecodeFiles(d *wire.Decoder, codec *flowfile.Codec) []*flowfile.FlowFile {
	files := make([]*flowfile.FlowFile, d.Count())
	for i := range files {
		files[i] = new(flowfile.FlowFile)
		codec.Decode(d, files[i])
	}
	return files
}
