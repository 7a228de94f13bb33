package attrname

import (
	"strconv"
	"testing"
)

func TestPatternAnswersAlikePastWhatItRemembers(t *testing.T) {
	pattern, err := Compile(`\d*[02468]`)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		for n := range 3 * maxRemembered {
			if even, err := pattern.Matches(strconv.Itoa(n)); err != nil || even != (n%2 == 0) {
				t.Fatalf("%d: got %t, %v", n, even, err)
			}
		}
	}
	if n := pattern.remembered.Load(); n != maxRemembered {
		t.Errorf("it remembers %d names", n)
	}
}
