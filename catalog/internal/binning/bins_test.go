package binning

import (
	"io"
	"slices"
	"testing"
	"time"

	"runnel.example/runnel/component"
)

// fixedBin has members that the test only counts.
type fixedBin struct {
	component.Bin
	members int
}

func (b fixedBin) Len() int    { return b.members }
func (b fixedBin) Size() int64 { return 0 }

func TestAgesAndErrors(t *testing.T) {
	set := NewSet[struct{}](func() component.Bin { return fixedBin{members: 1} })
	set.Limits = Limits{MinEntries: 2, MaxBins: 5, MaxAge: time.Minute}
	start := time.Unix(1000, 0)
	for i := range 3 {
		set.Start(Group{}).Started = start.Add(time.Duration(i) * time.Second)
	}
	var merged []Reason
	check := func(at time.Duration, failure error, wantMerged int, wantNext time.Duration) {
		t.Helper()
		next, err := set.MergeDue(component.Tick{Now: start.Add(at), Drained: true}, func(b *Bin[struct{}], _ time.Time) error {
			merged = append(merged, b.Reason)
			return failure
		})
		if (err == nil) != (failure == nil) || !slices.Equal(merged, slices.Repeat([]Reason{TimedOut}, wantMerged)) || next.Sub(start) != wantNext {
			t.Errorf("at %v: merged %v, next at %v, error %v", at, merged, next.Sub(start), err)
		}
	}
	check(59*time.Second, nil, 0, time.Minute)
	check(61*time.Second, io.ErrClosedPipe, 1, 61*time.Second)
	check(61*time.Second, nil, 2, 62*time.Second)
}
