// Package suggest finds the name that someone most likely meant to type.
package suggest

import "strings"

// Nearest returns the candidate closest to name, for a "did you mean" message.
// Case is ignored, and swapping two neighbouring letters counts as one edit.
// It reports false when every candidate differs in more than about a third of
// name's letters. Among equally close candidates the first wins.
func Nearest(name string, candidates []string) (string, bool) {
	typed := []rune(strings.ToLower(name))
	limit := (len(typed) + 2) / 3
	best, found := "", false
	for _, candidate := range candidates {
		known := []rune(strings.ToLower(candidate))
		if max(len(known)-len(typed), len(typed)-len(known)) > limit {
			continue
		}
		if d := distance(typed, known); d <= limit && d < max(len(typed), len(known)) {
			best, found, limit = candidate, true, d-1
		}
	}
	return best, found
}

// distance is the optimal string alignment distance between a and b.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			substitution := previous[j]
			if a[i] != b[j] {
				substitution++
			}
			row[j+1] = min(substitution, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
