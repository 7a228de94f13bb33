package records

import (
	"math"
	"testing"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

func TestAReservoirFavoursNoRecord(t *testing.T) {
	const records, size, rounds = 20, 5, 20_000
	var times [records]float64
	random, r := newJavaRandom(1), record.New(record.NewSchema())
	for range rounds {
		var picked recordio.Selection
		offer := pickReservoir(&picked, size, random)
		for place := range int64(records) {
			offer(&r, place+1)
		}
		for _, place := range picked.Places {
			times[place-1]++
		}
	}
	for i, n := range times {
		if want := float64(rounds * size / records); math.Abs(n-want) > want/20 {
			t.Errorf("record %d was picked %v times, want about %v", i+1, n, want)
		}
	}
}

func TestAReservoirOutlivesTheReadersBatches(t *testing.T) {
	run := onCSV(t, SampleRecord, "Reservoir Size", "20000")
	run.Enqueue(numbers(20_000))
	run.Drain()
	run.Next("success").Content(numbers(20_000))
}

func TestMalformedRanges(t *testing.T) {
	for _, text := range []string{"a", "1-2-3", "1;2", "+1", "1.5", "--", "99999999999999999999"} {
		onCSV(t, SampleRecord, "Sampling Strategy", "range", "Sampling Range", text).Invalid("is not a number or a range")
	}
}

func FuzzSpans(f *testing.F) {
	f.Add("9-,-2,6-5, 5,,1")
	f.Fuzz(func(t *testing.T, text string) {
		spans, err := parseSpans(text)
		if err != nil {
			return
		}
		picks := within(spans)
		for place := int64(1); place < 50; place++ {
			want := false
			for _, s := range spans {
				want = want || s.first <= place && place <= s.last
			}
			if picks(place) != want {
				t.Fatalf("%q: record %d is picked: %v", text, place, !want)
			}
		}
	})
}
