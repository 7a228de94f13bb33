package componenttest_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// turnstile marks each FlowFile, holds it, and lets as many through as it is told to.
type turnstile struct {
	admitted chan int
	wake     func()
}

func (g *turnstile) declare(s *component.Spec) component.SinkFunc {
	through := s.Relationship("through", "Those that were called.")
	var line component.Line
	s.AfterBatch(func(context.Context, component.Tick) (time.Time, error) {
		select {
		case n := <-g.admitted:
			return time.Time{}, line.Call(n)
		default:
			return time.Time{}, nil
		}
	})
	return func(_ context.Context, batch []component.Parcel) error {
		if line == nil {
			line, g.wake = s.NewLine(false), s.Wake
		}
		for i := range batch {
			switch p := &batch[i]; {
			case p.Called:
				p.Route = through
			case p.Get("marked") == "":
				p.Set("marked", "yes")
				p.Route = component.Requeue
			default:
				p.Route = line.Hold(p.FlowFile)
			}
		}
		return nil
	}
}

func TestALineIsCalledInOrderAndOutlivesARestart(t *testing.T) {
	for _, count := range []int{5, 40_000} {
		g := &turnstile{admitted: make(chan int, 1)}
		run := componenttest.New(t, component.Sink("com.example.Turnstile", "Admits.", g.declare))
		for n := range count {
			run.Enqueue(strconv.Itoa(n))
		}
		next := 0
		for _, n := range []int{2, 1, count - 3} {
			run.Settle()
			run.None("through")
			g.admitted <- n
			g.wake()
			run.Settle()
			for range n {
				run.Next("through").Content(strconv.Itoa(next)).Attr("marked", "yes")
				next++
			}
			if run.Restart(); run.Queued() != count-next {
				t.Fatalf("%d wait, want %d", run.Queued(), count-next)
			}
		}
	}
}
