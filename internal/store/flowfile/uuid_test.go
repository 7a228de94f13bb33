package flowfile

import (
	"math/rand/v2"
	"testing"
)

func TestUUIDMapsBackAndSpreadsEvenly(t *testing.T) {
	epoch, firstDigits := rand.New(rand.NewPCG(1, 2)).Uint64()&halfMask, map[byte]int{}
	for id := range uint64(16_000) {
		text := UUID(epoch, id)
		if gotEpoch, gotID, ok := ParseUUID(text); !ok || gotEpoch != epoch || gotID != id {
			t.Fatalf("%s maps back to %x, %d, %v", text, gotEpoch, gotID, ok)
		}
		firstDigits[text[0]]++
	}
	for digit, count := range firstDigits {
		if count < 850 || count > 1150 {
			t.Errorf("%d of 16,000 start with %c", count, digit)
		}
	}
}

// Stored FlowFiles must keep their uuids in every release.
func TestUUIDDerivationIsFixed(t *testing.T) {
	if got := UUID(0x123456789abcdef, 42); got != "4c784f98-3b33-4a8a-a253-f50c5f07feff" {
		t.Error(got)
	}
}
