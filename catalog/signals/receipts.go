package signals

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"time"

	"runnel.example/runnel/component"
)

const (
	// receiptsAttribute is among a signal's attributes, because NiFi refuses any other field.
	receiptsAttribute = "signal.receipts"
	// receiptLife bounds those that a crash left behind just after a commit.
	receiptLife = 30 * 24 * time.Hour
)

// receipt says that some FlowFiles have changed a signal. The cache and the queue cannot
// commit together, so it is stored with the change, and removed once the queue has committed.
// A FlowFile that comes again after a crash finds it, and makes no second change.
type receipt struct {
	Time   int64    `json:"time"`
	Visits []string `json:"visits"`
	// Seen is the signal before a Wait used it.
	Seen *view `json:"seen,omitempty"`
}

// visitOf names one stay of a FlowFile in a queue. It outlives a retry and a restart,
// and changes when the FlowFile comes round a loop, which is meant to count again.
func visitOf(f component.FlowFile) string {
	position, _ := f.Lookup("queueDateIndex")
	sum := sha256.Sum256([]byte(f.UUID() + "/" + position))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// receipted returns the receipt of each visit that has one.
func (s *signal) receipted() map[string]*receipt {
	if len(s.receipts) == 0 {
		return nil
	}
	byVisit := map[string]*receipt{}
	for i := range s.receipts {
		for _, visit := range s.receipts[i].Visits {
			byVisit[visit] = &s.receipts[i]
		}
	}
	return byVisit
}

// issue adds a receipt if there are any visits, and reports that.
func (s *signal) issue(visits []string, seen *view) bool {
	if len(visits) > 0 {
		s.receipts = append(s.receipts, receipt{Time: time.Now().Unix(), Visits: visits, Seen: seen})
	}
	return len(visits) > 0
}

// forget takes visits off the receipts, and reports whether any was there.
func (s *signal) forget(visits map[string]bool) (changed bool) {
	oldest := time.Now().Add(-receiptLife).Unix()
	for i := range s.receipts {
		r := &s.receipts[i]
		left := slices.DeleteFunc(r.Visits, func(visit string) bool { return visits[visit] || r.Time < oldest })
		changed, r.Visits = changed || len(left) < len(r.Visits), left
	}
	s.receipts = slices.DeleteFunc(s.receipts, func(r receipt) bool { return len(r.Visits) == 0 })
	return changed
}
