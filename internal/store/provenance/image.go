package provenance

import (
	"bytes"
	"context"
	"slices"

	"runnel.example/runnel/internal/store/journal"
)

// maxImageBytes bounds the raw segments that a Reader keeps sealed in memory.
const maxImageBytes = 32 << 20

// image is a raw segment, sealed in memory as far as it has been written. All that
// its sealer makes only grows at the end, so a query can go on with an earlier state.
type image struct {
	sealer sealer
	data   bytes.Buffer
	state  imageState
}

type imageState struct {
	sealed
	rawSize, whole int64
	damaged        error
}

// image catches up with a raw segment, and so costs what was written since the last
// time. A query that has seen the segment before takes it as it is.
func (r *Reader) image(ctx context.Context, number uint64, seen bool) (imageState, error) {
	path := journal.Path(r.dir, number)
	f, err := r.fs.Open(path)
	if err != nil {
		return imageState{}, err
	}
	defer f.Close()
	r.sealing.Lock()
	defer r.sealing.Unlock()
	size, err := f.Size()
	if err != nil {
		return imageState{}, err
	}
	r.mu.Lock()
	m := r.images[number]
	r.mu.Unlock()
	if m != nil && (seen || m.state.rawSize == size && m.state.whole == size) {
		return m.state, nil
	}
	if m == nil || m.state.damaged != nil || size < m.state.whole {
		m = new(image)
		m.sealer.begin(number, &m.data)
	}
	err = m.extend(ctx, journal.Source{ReaderAt: f, Size: size, Path: path, Segment: number})
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.images, number); err != nil {
		return imageState{}, err
	}
	total := m.data.Len()
	for other, each := range r.images {
		if total += each.data.Len(); total > maxImageBytes {
			total -= each.data.Len()
			delete(r.images, other)
		}
	}
	r.images[number] = m
	return m.state, nil
}

// extend leaves the image unfit for use if it fails.
func (m *image) extend(ctx context.Context, raw journal.Source) error {
	s := &m.sealer
	whole, err := s.feed(ctx, raw, m.state.whole)
	if err != nil && !isDamage(err) {
		return err
	}
	s.endBlock()
	s.flush()
	s.scanner, s.block, s.pending = journal.Scanner{}, nil, nil // they may be as large as a checkpoint
	s.summary.ids = s.summary.ids.reduced(segmentRanges)

	summary := s.summary
	summary.ids, summary.epochs = slices.Clone(summary.ids), slices.Clone(summary.epochs)
	x := &index{blocks: s.blocks, names: map[string][]naming{}}
	for _, n := range s.namings {
		x.names[n.ID] = append(x.names[n.ID], n)
	}
	m.state = imageState{
		sealed: sealed{
			path: raw.Path, data: bytes.NewReader(m.data.Bytes()), size: uint64(m.data.Len()),
			summary: &summary, index: x, filters: s.filters.stripes,
		},
		rawSize: raw.Size, whole: whole, damaged: err,
	}
	return nil
}
