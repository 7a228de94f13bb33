package logbook

import (
	"iter"
	"math"
	"os"
	"slices"
	"testing"
	"time"
)

func times(records iter.Seq[Record]) (all []int64) {
	for r := range records {
		all = append(all, r.Micros)
	}
	return all
}

func fill(t *testing.T, b *Book, body int, at ...int64) {
	t.Helper()
	for _, micros := range at {
		if err := b.Append(Record{micros, make([]byte, body)}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReadsFromAnyTimeInBothDirections(t *testing.T) {
	b := &Book{Dir: t.TempDir(), Keep: time.Hour, MaxBytes: 1 << 20, Span: 10 * time.Microsecond}
	written := []int64{1, 2, 9, 11, 12, 30, 31, 39, 40, 77}
	fill(t, b, 3, written[:5]...)
	if err := b.Append(Record{Micros: 30}, Record{Micros: 31}, Record{Micros: 39}); err != nil {
		t.Fatal(err)
	}
	fill(t, b, 3, written[8:]...)
	for at := range int64(80) {
		i, _ := slices.BinarySearch(written, at)
		if got := times(b.Since(at)); !slices.Equal(got, written[i:]) {
			t.Errorf("since %d: %v", at, got)
		}
		got := times(b.Before(at))
		if slices.Reverse(got); !slices.Equal(got, written[:i]) {
			t.Errorf("before %d: %v", at, got)
		}
	}
}

func TestStaysWithinItsAgeAndSize(t *testing.T) {
	b := &Book{Dir: t.TempDir(), Keep: 100 * time.Microsecond, MaxBytes: 32 << 10, Span: 10 * time.Microsecond}
	fill(t, b, 1, 1, 50, 120)
	if got := times(b.Since(0)); !slices.Equal(got, []int64{50, 120}) {
		t.Errorf("kept %v", got)
	}
	fill(t, b, 500, slices.Repeat([]int64{121}, 200)...)
	var total int64
	for _, f := range b.files() {
		total += f.size
	}
	if total > b.MaxBytes+516 || total < b.MaxBytes*3/4 {
		t.Errorf("it takes %d bytes", total)
	}
}

func TestDamageLosesOnlyTheRestOfOneFile(t *testing.T) {
	const size = headerSize + 4
	for at := range 3 * size {
		for name, damage := range map[string]func([]byte) []byte{
			"cut":     func(data []byte) []byte { return data[:at] },
			"flipped": func(data []byte) []byte { data[at] ^= 0x80; return data },
		} {
			dir := t.TempDir()
			open := func() *Book { return &Book{Dir: dir, Keep: time.Hour, MaxBytes: 1 << 20, Span: time.Hour} }
			b := open()
			fill(t, b, 4, 1, 2, 3)
			data, err := os.ReadFile(b.path(b.open))
			if err == nil {
				err = os.WriteFile(b.path(b.open), damage(data), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			b = open()
			fill(t, b, 4, 1) // the same time must not continue the file
			if got, want := times(b.Since(0)), slices.Concat([]int64{1, 2, 3}[:at/size], []int64{1}); !slices.Equal(got, want) {
				t.Fatalf("%s at %d: got %v, want %v", name, at, got, want)
			}
		}
	}
}

func TestGoesOnAfterItsDirectoryWasDeleted(t *testing.T) {
	b := &Book{Dir: t.TempDir() + "/book", Keep: time.Hour, MaxBytes: 1 << 20, Span: time.Hour}
	fill(t, b, 1, 1)
	if err := os.RemoveAll(b.Dir); err != nil {
		t.Fatal(err)
	}
	if b.Append(Record{Micros: 2}) == nil {
		t.Error("a failed write was not reported")
	}
	fill(t, b, 1, 3)
	if got := times(b.Before(math.MaxInt64)); !slices.Equal(got, []int64{3}) {
		t.Errorf("got %v", got)
	}
}
