package control

import (
	"fmt"
	"slices"
	"strconv"
)

// moments is what the statistics of some values need.
type moments struct {
	count int64
	// squares is the sum of the squared distances from the mean.
	sum, squares float64
}

func (m moments) mean() float64 { return m.sum / float64(m.count) }

func (m moments) variance() float64 { return m.squares / float64(max(m.count-1, 1)) }

// merge is the pairwise update of Chan, Golub and LeVeque.
func (m moments) merge(other moments) moments {
	if m.count == 0 {
		return other
	}
	if other.count == 0 {
		return m
	}
	count, gap := m.count+other.count, other.mean()-m.mean()
	return moments{count, m.sum + other.sum, m.squares + other.squares + gap*gap*float64(m.count)*float64(other.count)/float64(count)}
}

func (m moments) String() string {
	text := strconv.AppendInt(make([]byte, 0, 64), m.count, 10)
	text = strconv.AppendFloat(append(text, ' '), m.sum, 'g', -1, 64)
	return string(strconv.AppendFloat(append(text, ' '), m.squares, 'g', -1, 64))
}

func parseMoments(text string) (m moments, ok bool) {
	_, err := fmt.Sscan(text, &m.count, &m.sum, &m.squares)
	return m, err == nil && m.count > 0
}

// subwindow is the values that came from a time on.
type subwindow struct {
	start int64
	moments
}

// rollingWindow is a queue made of two stacks, so that its total needs no subtraction. That would
// leave the rounding error of a huge value behind for good.
type rollingWindow struct {
	// older has the oldest last, and each with the total of itself and all before it in the slice.
	older      []subwindow
	newer      []subwindow
	newerTotal moments
	// open is the newest, unless its count is zero.
	open subwindow
}

func (w *rollingWindow) begin(start int64) {
	if w.open.count > 0 {
		w.newer, w.newerTotal = append(w.newer, w.open), w.newerTotal.merge(w.open.moments)
	}
	w.open = subwindow{start: start}
}

func (w *rollingWindow) oldestStart() (start int64, ok bool) {
	switch {
	case len(w.older) > 0:
		return w.older[len(w.older)-1].start, true
	case len(w.newer) > 0:
		return w.newer[0].start, true
	}
	return w.open.start, w.open.count > 0
}

func (w *rollingWindow) dropOldest() {
	if len(w.older) == 0 {
		var total moments
		for _, s := range slices.Backward(w.newer) {
			total = s.merge(total)
			w.older = append(w.older, subwindow{s.start, total})
		}
		w.newer, w.newerTotal = w.newer[:0], moments{}
	}
	if len(w.older) == 0 {
		w.open = subwindow{}
	} else {
		w.older = w.older[:len(w.older)-1]
	}
}

func (w *rollingWindow) total() (total moments) {
	if len(w.older) > 0 {
		total = w.older[len(w.older)-1].moments
	}
	return total.merge(w.newerTotal).merge(w.open.moments)
}
