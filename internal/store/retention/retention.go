// Package retention says how much history the store keeps. The content archive
// and provenance both give way by it, oldest first.
package retention

import "time"

// Policy bounds a history.
type Policy struct {
	MaxAge   time.Duration
	MaxBytes int64
	// Shed is how many bytes must go now whatever their age, because the disk is short.
	Shed int64
	// Floor is how much of the history is spared from that.
	Floor int64
}

// Keeps reports whether the oldest item, which dates from since, may stay. total
// is the size of the history before this round, and freed what has gone since.
func (p Policy) Keeps(since time.Time, total, freed int64) bool {
	return (freed >= p.Shed || total-freed <= p.Floor) && total-freed <= p.MaxBytes && time.Since(since) < p.MaxAge
}
