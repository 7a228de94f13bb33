package lane

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

func openSpool(t testing.TB, fs vfs.FS, spillAt int) *Spool {
	s, err := OpenSpool(fs, "runs", spillAt, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLaneBehavesAsASortedList(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		order := []Order{"", NewestFirst, PriorityAttribute + OldestFirst, ByRank}[seed%4]
		fs, spillAt := vfs.NewDisk().Start(nil), 2+rng.IntN(600)
		l := openSpool(t, fs, spillAt).NewLane(order)
		var model []*flowfile.FlowFile
		for seq := uint64(1); seq < 3000; {
			for range rng.IntN(400) {
				f := &flowfile.FlowFile{ID: seq, Seq: seq, LineageStart: rng.Int64N(50), Rank: rng.Int64N(50)}
				f.Attrs.Own = attr.Layer(attr.Append(nil, attr.Entry{Name: "priority", Value: strconv.Itoa(rng.IntN(20))}))
				model, seq = append(model, f), seq+1
				l.Push(f)
			}
			l.Settle()
			if rng.IntN(4) == 0 {
				var err error
				if l, err = openSpool(t, fs, spillAt).DecodeLane(wire.NewDecoder(l.AppendCheckpoint(nil))); err != nil {
					t.Fatal(err)
				}
			}
			slices.SortFunc(model, order.Compare)
			popped := rng.IntN(len(model)/2 + 1)
			for _, from := range []*Lane{l.Cursor(), l} {
				for _, want := range model[:popped] {
					if got, err := from.Pop(); err != nil || *got != *want {
						t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
					}
				}
			}
			if model = model[popped:]; l.Len() != int64(len(model)) {
				t.Fatalf("seed %d: the length is %d, want %d", seed, l.Len(), len(model))
			}
		}
	}
}
