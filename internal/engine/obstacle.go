package engine

import (
	"time"

	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store/vfs"
)

// Obstacle is why a running component does not take the next FlowFile.
type Obstacle string

// The obstacles.
const (
	DiskFull       Obstacle = "disk full"
	BackPressure   Obstacle = "back pressure"
	Yielding       Obstacle = "yielding"
	PenalizedInput Obstacle = "penalized input"
	Schedule       Obstacle = "schedule"
	// GroupBusy holds the input ports of a group that takes one FlowFile or batch at a
	// time, and RestOfBatch the output ports of one with batch output.
	GroupBusy   Obstacle = "group busy"
	RestOfBatch Obstacle = "rest of batch"
	FillingBins Obstacle = "filling bins"
	RateLimit   Obstacle = "rate limit"
)

// puzzlingPeriod is the schedule from which a source looks idle between its runs.
const puzzlingPeriod = 10 * time.Second

// Obstacle returns what a processor, a port or a funnel waits for now, or "".
func (e *Engine) Obstacle(id string) Obstacle {
	k := e.node(id).worker.Load()
	if k == nil {
		return ""
	}
	now := time.Now().UnixNano()
	yielding := now < k.yieldUntil.Load()
	switch {
	case k.pausedForDisk(), yielding && k.failures.Load() > 0 && vfs.IsFull(*k.lastErr.Load()):
		return DiskFull
	case session.Full(k.outputRoom()):
		return BackPressure
	case yielding:
		return Yielding
	case k.paced() && k.holding.Load():
		return RateLimit
	}
	if reason := k.whyIdle(now); reason != "" {
		return reason
	}
	if k.holding.Load() {
		return FillingBins
	}
	return ""
}

// whyIdle explains a worker that has room and something to do, and yet does not run.
func (k *worker) whyIdle(now int64) Obstacle {
	ready, penalized := k.surveyInput(now)
	switch {
	case !ready && penalized:
		return PenalizedInput
	case k.active.Load() > 0 || k.once:
	case k.isSource && k.instance.Listen == nil && (k.cron != nil || k.period >= puzzlingPeriod), ready && k.scheduled():
		return Schedule
	case !ready || k.step == nil || k.group != nil:
	case k.unbounded == nil:
		return GroupBusy
	case !k.unbounded.Load():
		return RestOfBatch
	}
	return ""
}

// surveyInput reports whether anything could be taken now, and whether anything is penalized.
func (k *worker) surveyInput(now int64) (ready, penalized bool) {
	inputs := k.inputs
	if session.Full(roomIn(k.loops)) {
		inputs = k.loops
	}
	for _, l := range inputs {
		count, penaltyEnds := l.Queue.Waiting()
		ready, penalized = ready || count > 0 || penaltyEnds != 0 && penaltyEnds <= now, penalized || penaltyEnds > now
	}
	return ready, penalized
}
