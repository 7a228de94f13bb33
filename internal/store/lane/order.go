package lane

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/store/flowfile"
)

// Order is a list of prioritizers. Ties, and the empty Order, go by arrival.
// Each prioritizer is one letter, which is also how an Order is stored.
type Order string

// The prioritizers.
const (
	FirstInFirstOut   Order = "F"
	OldestFirst       Order = "O"
	NewestFirst       Order = "N"
	PriorityAttribute Order = "P"
	// ByRank is the order of penalized FlowFiles and of the members of a bin.
	ByRank Order = "R"
)

// Check returns an error if the order is not made of known prioritizers.
func (o Order) Check() error {
	if strings.Trim(string(o), string(FirstInFirstOut+OldestFirst+NewestFirst+PriorityAttribute+ByRank)) != "" {
		return fmt.Errorf("unknown queue order %q", string(o))
	}
	return nil
}

// Compare is negative if a goes before b.
func (o Order) Compare(a, b *flowfile.FlowFile) int {
	for i := range len(o) {
		var c int
		switch o[i : i+1] {
		case FirstInFirstOut:
			c = cmp.Compare(a.Seq, b.Seq)
		case OldestFirst:
			c = cmp.Compare(a.LineageStart, b.LineageStart)
		case NewestFirst:
			c = cmp.Compare(b.LineageStart, a.LineageStart)
		case PriorityAttribute:
			c = comparePriority(a, b)
		case ByRank:
			c = cmp.Compare(a.Rank, b.Rank)
		}
		if c != 0 {
			return c
		}
	}
	return cmp.Compare(a.Seq, b.Seq)
}

// comparePriority puts whole numbers first, then other text, then no priority.
func comparePriority(a, b *flowfile.FlowFile) int {
	classA, numberA, textA := priority(a)
	classB, numberB, textB := priority(b)
	return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(numberA, numberB), strings.Compare(textA, textB))
}

func priority(f *flowfile.FlowFile) (class int, number int64, text string) {
	text, ok := f.Attrs.Get("priority")
	if !ok {
		return 2, 0, ""
	}
	// Checking first spares ParseInt from building an error at each comparison.
	if digits := strings.TrimSpace(text); strings.Trim(strings.TrimPrefix(digits, "-"), "0123456789") == "" {
		if number, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return 0, number, ""
		}
	}
	return 1, 0, text
}
