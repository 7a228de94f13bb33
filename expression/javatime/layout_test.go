package javatime

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func TestALayoutAgreesWithItsPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quick := MustCompile(rapid.SampledFrom([]string{"yyyy-MM-dd", "uuuuMMddHHmmssSSS", "dd.MM.yyyy'T'HH:mm:ss.SSSSSS", "HH:mm", "MM/dd"}).Draw(t, "pattern"))
		general := &Pattern{elements: quick.elements}
		moment := time.Unix(rapid.Int64Range(-7e10, 3e11).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanos")).In(time.FixedZone("", 3600))
		text := []byte(general.Format(moment))
		if got := quick.Format(moment); quick.layout == nil || got != string(text) {
			t.Fatalf("printed %s, want %s", got, text)
		}
		text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.ByteRange('+', ':').Draw(t, "typo")
		got, _, ok := quick.Match(string(text))
		if want, _, err := general.ParseWall(string(text)); ok != (err == nil) || ok && !got.Equal(want) {
			t.Fatalf("read %s as %v, want %v, %v", text, got, want, err)
		}
	})
}
