package control

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
)

// number is a finite floating-point number.
var number = component.NewKind("number", func(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.100q is not a number", text)
	}
	return value, nil
})

// wholeAttribute reads an attribute that must hold a whole number.
func wholeAttribute(f component.FlowFile, name string) (int64, error) {
	text, ok := f.Attr(name)
	if !ok {
		return 0, fmt.Errorf("the attribute %q is missing", name)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the attribute %q is %.100q, which is not a whole number of 64 bits", name, text)
	}
	return n, nil
}

// storedInt reads a number from state.
func storedInt(state component.State, key string) (int64, bool) {
	text, _ := state.Get(key)
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// plus adds an amount that is not negative, and stops at the largest number.
func plus(n, amount int64) int64 {
	if sum := n + amount; sum >= n {
		return sum
	}
	return math.MaxInt64
}
