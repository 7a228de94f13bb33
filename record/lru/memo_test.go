package lru

import "testing"

func TestMemoBuildsOnceAndStaysBounded(t *testing.T) {
	var m Memo[int, int]
	built := 0
	square := func(n int) int { built++; return n * n }
	if m.Get(0, square) != 0 || m.Get(3, square) != 9 || m.Get(3, square) != 9 || m.Get(0, square) != 0 || built != 2 {
		t.Errorf("two keys were built %d times, or wrongly", built)
	}
	for n := range 3 * memoSize {
		if got := m.Get(n, square); got != n*n || len(m.known) > memoSize {
			t.Fatalf("%d gives %d, with %d kept", n, got, len(m.known))
		}
	}
}
