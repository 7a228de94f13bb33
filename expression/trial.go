package expression

import "sync/atomic"

// Trial makes expressions safe to try out beside a running flow: they can be
// interrupted, and nextInt counts on from the shared counter without moving it.
// Several expressions may share one.
type Trial struct {
	// Check is asked after every function, and its error ends the evaluation.
	Check func() error

	drawn atomic.Int64
}

// watched returns a call's node with the trial's check after it.
func (t *Trial) watched(c *call, eval evalFunc) evalFunc {
	return func(sc scope) (value, error) {
		v, err := eval(sc)
		if err != nil {
			return null, err
		}
		if err := t.Check(); err != nil {
			return null, c.blame(err)
		}
		return v, nil
	}
}

var sequence atomic.Int64

func nextInt(c *call) node {
	if t := c.Trial; t != nil {
		return generator(func() value { return wholeValue(sequence.Load() + t.drawn.Add(1) - 1) })(c)
	}
	return generator(func() value { return wholeValue(sequence.Add(1) - 1) })(c)
}
