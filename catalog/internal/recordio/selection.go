package recordio

import "runnel.example/runnel/record"

// Renumber has a writer's error name the record by its place in the input, not in the output.
func Renumber(err error, place func(written int64) int64) error {
	if fault, ok := err.(*record.Malformed); ok && fault.Record > 0 { //nolint:errorlint // a wrapped one has been put into words already
		return &record.Malformed{Record: place(fault.Record), Err: fault.Err}
	}
	return err
}

// Selection gathers some of an input's records for one output, so that an error can name them as the input does.
type Selection struct {
	Records []record.Record
	// Places has the number of each in the input, from 1.
	Places  []int64
	written int64
}

// Add shares the record, so Flush must come before its reader moves on.
func (s *Selection) Add(r record.Record, place int64) {
	s.Records, s.Places = append(s.Records, r), append(s.Places, place)
}

// Flush writes the records, and forgets them.
func (s *Selection) Flush(out *Output) error {
	if len(s.Records) == 0 {
		return nil
	}
	if err := out.Write(s.Records); err != nil {
		return Renumber(err, func(n int64) int64 {
			if i := n - s.written - 1; i >= 0 && i < int64(len(s.Places)) {
				return s.Places[i]
			}
			return 0
		})
	}
	s.written += int64(len(s.Records))
	s.Discard()
	return nil
}

// Discard forgets the records.
func (s *Selection) Discard() {
	clear(s.Records)
	s.Records, s.Places = s.Records[:0], s.Places[:0]
}
