package main

import "fmt"

// A verdict says how a line did against one target.
type verdict struct {
	Target string `json:"target"`
	Found  string `json:"found"`
	Met    bool   `json:"met"`
}

// A target judges a line that Runnel has finished, given the lines before it.
// It returns nil if what it compares with was not measured.
type target func(r *result, earlier []*result) *verdict

func faster(side string, times float64) target {
	return func(r *result, _ []*result) *verdict {
		ratio, ok := r.ratio(side)
		if !ok {
			return nil
		}
		return &verdict{fmt.Sprintf("%gx %s", times, titles[side]), fmt.Sprintf("%.2fx", ratio), ratio >= times}
	}
}

func memory(megabytes int64) target {
	return func(r *result, _ []*result) *verdict {
		peak := r.side(sideRunnel).peakBytes()
		return &verdict{fmt.Sprintf("%d MB of memory", megabytes), fmt.Sprintf("%d MB", peak/megabyte), peak <= megabytes*megabyte}
	}
}

// contentWritten holds Runnel to the rule that each FlowFile's content goes to
// disk, though every one is the same.
func contentWritten(size int) target {
	return func(r *result, _ []*result) *verdict {
		m := r.side(sideRunnel).median()
		each := float64(m.WrittenBytes) / m.Units
		return &verdict{fmt.Sprintf("%d bytes written for each", size), number(each), each >= float64(size)}
	}
}

func atMostTwice(name string) target {
	return func(r *result, earlier []*result) *verdict {
		for _, e := range earlier {
			if base := e.side(sideRunnel); e.Name == name && base != nil {
				ratio := r.side(sideRunnel).median().Value / base.median().Value
				return &verdict{fmt.Sprintf("at most 2x the time of %q", name), fmt.Sprintf("%.2fx", ratio), ratio <= 2}
			}
		}
		return nil
	}
}
