package control

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// slotsPerPeriod bounds what a window remembers. What passes counts for up to one slot too long.
const slotsPerPeriod = 64

// amount is what FlowFiles count for. A limit that is zero does not apply.
type amount struct{ bytes, count int64 }

func (a amount) plus(b amount) amount { return amount{plus(a.bytes, b.bytes), plus(a.count, b.count)} }

func (a amount) reaches(limit amount) bool {
	return limit.bytes > 0 && a.bytes >= limit.bytes || limit.count > 0 && a.count >= limit.count
}

// excess is how far it is past a limit, as a share of that limit.
func (a amount) excess(limit amount) (share float64) {
	if limit.bytes > 0 {
		share = max(share, float64(a.bytes-limit.bytes)/float64(limit.bytes))
	}
	if limit.count > 0 {
		share = max(share, float64(a.count-limit.count)/float64(limit.count))
	}
	return share
}

// rate is how much may pass in any one period.
type rate struct {
	limit  amount
	period time.Duration
}

// window is what has passed in the last period. Times are nanoseconds since 1970.
type window struct {
	slots []slot // the oldest first
	sum   amount
	// opens is when the next FlowFile may pass.
	opens int64
}

// slot is what stops counting at one time.
type slot struct {
	until int64
	amount
}

// admit reports whether a FlowFile may pass now, and if so counts it. One passes as long as
// the limit is not reached, or a large one never would. Its excess is made up for by a pause.
func (w *window) admit(r rate, now int64, cost amount) bool {
	if now < w.opens {
		return false
	}
	if len(w.slots) > 0 && w.slots[0].until <= now {
		for len(w.slots) > 0 && w.slots[0].until <= now {
			w.slots = w.slots[1:]
		}
		w.total()
	}
	until, grain := now+int64(r.period), int64(r.period)/slotsPerPeriod
	if last := len(w.slots) - 1; last >= 0 && w.slots[last].until/grain >= until/grain {
		w.slots[last] = slot{max(until, w.slots[last].until), w.slots[last].plus(cost)}
	} else {
		w.slots = append(w.slots, slot{until, cost})
	}
	if w.sum = w.sum.plus(cost); w.sum.reaches(r.limit) {
		pause := min(w.sum.excess(r.limit)*float64(r.period), math.MaxInt64/2)
		w.opens = plus(w.belowLimitAt(r.limit), int64(pause))
	}
	return true
}

func (w *window) total() {
	w.sum = amount{}
	for _, s := range w.slots {
		w.sum = w.sum.plus(s.amount)
	}
}

// belowLimitAt is when a full window has room again.
func (w *window) belowLimitAt(limit amount) int64 {
	i := len(w.slots) - 1
	for newer := w.slots[i].amount; i > 0 && !newer.reaches(limit); newer = newer.plus(w.slots[i].amount) {
		i--
	}
	return w.slots[i].until
}

// clearAt is when the window is as good as new.
func (w *window) clearAt() int64 {
	if len(w.slots) == 0 {
		return w.opens
	}
	return max(w.opens, w.slots[len(w.slots)-1].until)
}

// String is the form that state has: when it opens, and then the end, bytes and count of each slot.
func (w *window) String() string {
	text := strconv.AppendInt(make([]byte, 0, 64), w.opens, 10)
	for _, s := range w.slots {
		for _, n := range [...]int64{s.until, s.bytes, s.count} {
			text = strconv.AppendInt(append(text, ' '), n, 10)
		}
	}
	return string(text)
}

// parseWindow returns an empty window for text that [window.String] did not write.
func parseWindow(text string) window {
	var numbers []int64
	for field := range strings.FieldsSeq(text) {
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil || n < 0 {
			return window{}
		}
		numbers = append(numbers, n)
	}
	if len(numbers)%3 != 1 {
		return window{}
	}
	w := window{opens: numbers[0]}
	for rest := numbers[1:]; len(rest) > 0; rest = rest[3:] {
		w.slots = append(w.slots, slot{rest[0], amount{rest[1], rest[2]}})
	}
	w.total()
	return w
}
