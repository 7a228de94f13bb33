package engine

import (
	"time"

	"runnel.example/runnel/internal/engine/session"
)

func (k *worker) paced() bool { return k.instance != nil && k.instance.Opens != nil }

// awaited notes whether a paced processor keeps anything back, in its lines or queued. It
// reports whether a run until idle, or that of a stateless group, is waiting for that.
func (c *consumer) awaited(queued bool) bool {
	if !c.paced() {
		return false
	}
	holding := queued || c.session.Holding()
	c.noteBins(holding, false)
	return holding && (c.flushed.Load() || c.group != nil)
}

// sweepDue is when lines must next be cleared of what has expired, or the zero time.
func (c *consumer) sweepDue() (due time.Time) {
	if c.merger == nil || c.instance.Sink == nil || !c.session.Holding() {
		return due
	}
	for _, l := range c.inputs {
		if l.MaxAge > 0 {
			due = earliest(due, c.swept.Add(l.sweepPeriod()))
		}
	}
	return due
}

// sweepLines calls what has expired in lines, which delivery then drops.
func (c *consumer) sweepLines() error {
	if due := c.sweepDue(); due.IsZero() || due.After(c.started) {
		return nil
	}
	limit := c.session.Inputs() + batchCount
	for _, l := range c.inputs {
		if l.MaxAge > 0 {
			if err := c.session.RecallOlder(l.Queue, c.started.UnixNano()-int64(l.MaxAge), limit); err != nil {
				return err
			}
		}
	}
	if c.session.Inputs() < limit {
		c.swept = c.started
	}
	return nil
}

func (l *link) sweepPeriod() time.Duration {
	const longestPause = 30 * time.Second
	return max(min(l.MaxAge, longestPause), session.MinPause)
}
