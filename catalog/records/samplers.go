package records

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// sampler is offered each record in turn. Places count from 1.
type sampler func(r *record.Record, place int64)

func pickWhere(s *recordio.Selection, picks func(place int64) bool) sampler {
	return func(r *record.Record, place int64) {
		if picks(place) {
			s.Add(*r, place)
		}
	}
}

// pickReservoir is Vitter's Algorithm R.
func pickReservoir(s *recordio.Selection, size int64, random *javaRandom) sampler {
	return func(r *record.Record, place int64) {
		if place <= size {
			s.Add(r.Keep(), place)
		} else if i := random.below(place); i < size {
			s.Records[i], s.Places[i] = r.Keep(), place
		}
	}
}

// span is the places from first to last.
type span struct{ first, last int64 }

// parseSpans returns them in the order of their starts.
func parseSpans(text string) (spans []span, _ error) {
	if strings.TrimSpace(text) == "" {
		text = "-"
	}
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, badFirst := parseBound(from, 0)
		last, badLast := parseBound(to, math.MaxInt64)
		if badFirst != nil || badLast != nil {
			return nil, fmt.Errorf("%.40q is not a number or a range, such as 5, 7-9, -2 or 20-", part)
		}
		spans = append(spans, span{min(first, last), max(first, last)})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	return spans, nil
}

func parseBound(text string, open int64) (int64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return open, nil
	}
	n, err := strconv.ParseUint(text, 10, 63)
	return int64(n), err
}

// within returns a test for places that only grow.
func within(spans []span) func(place int64) bool {
	return func(place int64) bool {
		for len(spans) > 0 && spans[0].last < place {
			spans = spans[1:]
		}
		return len(spans) > 0 && spans[0].first <= place
	}
}

// javaRandom is the generator that Java's documentation specifies for java.util.Random, so
// that a flow's seed picks the records that it picks in NiFi.
type javaRandom struct{ state uint64 }

const (
	javaMultiplier = 0x5DEECE66D
	javaStateMask  = 1<<48 - 1
)

func newJavaRandom(seed int64) *javaRandom {
	return &javaRandom{(uint64(seed) ^ javaMultiplier) & javaStateMask}
}

// next returns 31 bits.
func (r *javaRandom) next() int64 {
	r.state = (r.state*javaMultiplier + 11) & javaStateMask
	return int64(r.state >> 17)
}

// below returns a number from 0 up to a bound.
func (r *javaRandom) below(bound int64) int64 {
	if bound > math.MaxInt32 { // more records than NiFi can count
		return (r.next()<<31 | r.next()) % bound
	}
	if bound&(bound-1) == 0 {
		return bound * r.next() >> 31
	}
	for {
		// The last, incomplete run of values would favour low numbers.
		if n := r.next(); n-n%bound+bound-1 <= math.MaxInt32 {
			return n % bound
		}
	}
}
