package scan

import (
	"bytes"
	"slices"
)

// state is a prefix of some term. States are numbered by length, and then in byte order.
type state = int32

const (
	root state = 0
	// maxTableEntries keeps the table to 16 MB.
	maxTableEntries = 4 << 20
)

// automaton finds the first of many terms in a stream, by the method of Aho and Corasick.
// The shortest prefixes, where a search spends nearly all its time, have a row in a table of
// next states. The others have only their children, so a large dictionary stays small.
type automaton struct {
	terms []string

	// By state: its last byte, its first child (its last is before the next state's first),
	// its longest suffix that is a state, and 1 + the index of the longest term that it ends in.
	label      []byte
	firstChild []state
	fallback   []state
	term       []int32

	// column gives the bytes that are in no term one column of the table to share.
	column  [256]int32
	columns int32
	tabled  state // how many states have a row
	table   []state
}

// newAutomaton takes terms that are not empty, and sorts them.
func newAutomaton(terms []string, tableEntries int) *automaton {
	slices.Sort(terms)
	a := &automaton{terms: terms, label: []byte{0}, fallback: []state{root}, term: []int32{0}, columns: 1}
	for _, term := range terms {
		for i := range len(term) {
			if a.column[term[i]] == 0 {
				a.column[term[i]] = a.columns
				a.columns++
			}
		}
	}
	// Each state of a level stands for the range of terms that start with it.
	type termRange struct{ from, to int }
	level, s := []termRange{{0, len(terms)}}, root
	for depth := 0; len(level) > 0; depth++ {
		var next []termRange
		for _, r := range level {
			first := state(len(a.label))
			a.firstChild = append(a.firstChild, first)
			// A search ends at a term, so nothing beyond one is needed.
			for from := r.from; from < r.to && a.term[s] == 0; {
				to := from + 1
				for to < r.to && terms[to][depth] == terms[from][depth] {
					to++
				}
				a.addChild(s, from, depth)
				next, from = append(next, termRange{from, to}), to
			}
			if s == root || s == a.tabled && len(a.table)+int(a.columns) <= tableEntries {
				a.addRow(s, first)
			}
			s++
		}
		level = next
	}
	a.firstChild = append(a.firstChild, s)
	return a
}

// addChild adds the state for one more byte of a term, which is the first with that prefix.
func (a *automaton) addChild(parent state, index, depth int) {
	b, fallback := a.terms[index][depth], root
	if parent != root {
		fallback = a.step(a.fallback[parent], b)
	}
	term := a.term[fallback]
	if len(a.terms[index]) == depth+1 {
		term = int32(index + 1)
	}
	a.label, a.fallback, a.term = append(a.label, b), append(a.fallback, fallback), append(a.term, term)
}

// addRow is called when the state's children are the newest states.
func (a *automaton) addRow(s, firstChild state) {
	if s == root {
		a.table = make([]state, a.columns)
	} else {
		a.table = append(a.table, a.table[a.fallback[s]*a.columns:][:a.columns]...)
	}
	for child := firstChild; int(child) < len(a.label); child++ {
		a.table[s*a.columns+a.column[a.label[child]]] = child
	}
	a.tabled++
}

func (a *automaton) step(s state, b byte) state {
	for ; s >= a.tabled; s = a.fallback[s] {
		first := a.firstChild[s]
		if i := bytes.IndexByte(a.label[first:a.firstChild[s+1]], b); i >= 0 {
			return first + state(i)
		}
	}
	return a.table[s*a.columns+a.column[b]]
}

// feed goes on from a state, and returns the first term that ends in the data, or else the state after it.
func (a *automaton) feed(s state, data []byte) (state, string) {
	table, term, tabled, columns := a.table, a.term, a.tabled, a.columns
	for _, b := range data {
		if s < tabled {
			s = table[s*columns+a.column[b]]
		} else {
			s = a.step(s, b)
		}
		if term[s] != 0 {
			return s, a.terms[term[s]-1]
		}
	}
	return s, ""
}
