package provenance

import "runnel.example/runnel/internal/store/journal"

// maxSieved is how many records a sieve remembers.
const maxSieved = 1 << 16

// sieve passes over the records of a block that are on other FlowFiles, for less than
// decoding them takes. A lineage meets each block more than once, so it remembers.
type sieve struct {
	spans   map[uint64]span // of ids, by position
	decoder journal.Decoder
	head    journal.Record
}

// mayConcern says yes to a record that does not read, which decoding then reports.
func (s *sieve) mayConcern(seq uint64, body []byte, ids ranges) bool {
	covered, known := s.spans[seq]
	if known {
		return ids.touches(covered)
	}
	if s.decoder.Borrow = true; s.decoder.Begin(body, &s.head) != nil {
		return true
	}
	var op journal.Op
	for covered = noSpan; s.decoder.Next(&op); {
		if covered == noSpan && ids.has(op.File.ID) {
			return true // where most records are wanted, this spares reading them twice
		}
		for _, id := range [...]uint64{op.File.ID, op.Parent, op.MergedInto} {
			if id != 0 {
				covered.widen(span{id, id})
			}
		}
	}
	if s.decoder.Err() != nil {
		return true
	}
	if s.spans == nil || len(s.spans) == maxSieved {
		s.spans = map[uint64]span{}
	}
	s.spans[seq] = covered
	return ids.touches(covered)
}
