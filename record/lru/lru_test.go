package lru

import "testing"

func TestForgetsWhatWasUsedLongestAgo(t *testing.T) {
	c := New[string, int](2)
	c.Put("a", 1, 0)
	c.Put("b", 2, 0)
	c.Get("a")
	c.Put("c", 3, 0)
	c.Put("c", 4, 0)
	for key, want := range map[string]int{"a": 1, "b": 0, "c": 4} {
		if got, _ := c.Get(key); got != want {
			t.Errorf("%s is %d, want %d", key, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	none, large := New[int, int](0), New[int, int](10)
	none.Put(1, 1, 0)
	large.Put(1, 1, maxBytes)
	large.Put(2, 2, 1)
	_, inNone := none.Get(1)
	_, first := large.Get(1)
	if _, second := large.Get(2); inNone || first || !second {
		t.Errorf("kept: %v, %v, %v", inNone, first, second)
	}
}
