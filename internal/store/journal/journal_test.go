package journal

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

func randomOp(rng *rand.Rand) Op {
	word := func() string { return []string{"", "a", "bb", "ccc"}[rng.IntN(4)] }
	layer := func() attr.Layer {
		if name := word(); name != "" {
			return attr.Layer(attr.Append(nil, attr.Entry{Name: name, Value: word()}))
		}
		return ""
	}
	claim := func() flowfile.Claim {
		return flowfile.Claim{File: rng.Uint64N(3), Offset: rng.Int64N(1 << 40)}.Slice(0, rng.Int64N(3))
	}
	sometimes := func() bool { return rng.IntN(3) == 0 }
	op := Op{
		File: &flowfile.FlowFile{ID: rng.Uint64N(1 << 60)}, Whole: sometimes(), Route: Route{word(), word(), word()},
		Edits: layer(), Rewritten: sometimes(), Penalty: rng.Int64N(2) << 60, MergedInto: rng.Uint64N(3),
		Origin: Origin(rng.IntN(5)), Expired: sometimes(), Retried: sometimes(),
	}
	if op.Whole {
		*op.File = flowfile.FlowFile{
			ID: op.File.ID, Epoch: rng.Uint64N(2), Attrs: attr.Set{Base: layer(), Own: layer()}, Content: claim(),
			Entered: rng.Int64(), LineageStart: rng.Int64(), Queued: rng.Int64(), Seq: rng.Uint64(), Rank: rng.Int64N(3) - 1,
		}
	}
	if op.Rewritten {
		op.Content = claim()
	}
	if op.Origin != Existing {
		op.Parent = rng.Uint64()
	}
	for range rng.IntN(3) {
		op.Events = append(op.Events, Event{word(), word(), word(), word()})
	}
	return op
}

func randomRecord(seed uint64) (Record, []Op, []byte) {
	rng := rand.New(rand.NewPCG(seed, 0))
	r := Record{Time: rng.Int64N(1 << 61), Component: "id", Name: "name", Large: seed, State: []StateChange{{Map: "m", Key: "k", Value: "v"}, {Map: "m", Deleted: true}}}
	var e Encoder
	e.Begin(&r)
	ops := make([]Op, rng.IntN(40))
	for i := range ops {
		ops[i] = randomOp(rng)
		e.Add(&ops[i])
	}
	return r, ops, e.Bytes()
}

func TestRecordsRoundTrip(t *testing.T) {
	var d Decoder
	for seed := range uint64(200) {
		want, ops, body := randomRecord(seed)
		var got Record
		if err := d.Begin(body, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v, %v", seed, got, err)
		}
		var op Op
		for _, want := range ops {
			if !d.Next(&op) || !reflect.DeepEqual(op, want) {
				t.Fatalf("seed %d: got %+v (%v), want %+v", seed, op, d.Err(), want)
			}
		}
		if d.Next(&op) || d.Err() != nil {
			t.Fatalf("seed %d: the record goes on", seed)
		}
	}
}

// segmentOf returns a segment with one cut for each body, and where each cut ends.
func segmentOf(t testing.TB, bodies ...string) (data []byte, ends []int) {
	fs := vfs.NewDisk().Start(nil)
	err := fs.MakeDir("j")
	l := NewLog(Options{FS: fs, Dir: "j", MaxUnsynced: 1 << 20, SyncContent: func() error { return nil }}, 1)
	for i, body := range bodies {
		var appendErr error
		if frame := (Frame{Kind: Commit, Count: 1, Body: []byte(body)}); i == 0 {
			_, appendErr = l.Rotate(7, nil, frame)
		} else {
			_, appendErr = l.Append(0, frame)
		}
		err = errors.Join(err, appendErr, l.Wait(t.Context(), l.Last()))
		data, _ = vfs.ReadFile(fs, Path("j", 7))
		ends = append(ends, len(data))
	}
	if err = errors.Join(err, l.Close()); err != nil {
		t.Fatal(err)
	}
	return data, ends
}

func TestEveryFlippedBitIsTornOrDamage(t *testing.T) {
	data, ends := segmentOf(t, "one", "two", "three")
	for i := range data {
		data[i] ^= 0x10
		whole, err := scan(data)
		if _, damaged := errors.AsType[*DamageError](err); damaged != (i < ends[1]) || !damaged && whole != ends[1] {
			t.Errorf("byte %d: %d whole, %v", i, whole, err)
		}
		data[i] ^= 0x10
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	data, _ := segmentOf(t, "one")
	data[8] = 2
	for i, sum := 0, wire.Checksum(data[:12]); i < 4; i++ {
		data[12+i] = byte(sum >> (8 * i))
	}
	if _, err := scan(data); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzScan(f *testing.F) {
	data, _ := segmentOf(f, "one", "two")
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if whole, _ := scan(data); whole > len(data) {
			t.Errorf("%d of %d bytes are whole", whole, len(data))
		}
	})
}

func FuzzRecord(f *testing.F) {
	for seed := range uint64(4) {
		_, _, body := randomRecord(seed)
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var d Decoder
		var op Op
		for err := d.Begin(body, new(Record)); err == nil && d.Next(&op); {
			if op.Apply(op.File, 0, 0); !op.File.Attrs.Flat().Valid() {
				t.Error("an operation made attributes that are not valid")
			}
		}
	})
}

func scan(data []byte) (int, error) {
	whole, err := new(Scanner).Scan(Source{bytes.NewReader(data), int64(len(data)), "path", 7}, func(Frame) error { return nil })
	return int(whole), err
}
