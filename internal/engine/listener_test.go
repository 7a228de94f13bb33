package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
)

func TestAListenerWaitsForRoomAndKeepsWhatItCannotRefuse(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run("{defaultBackPressureCount: 2, funnels: [Out], processors: {Listen: {to: Out}}}")
		wait(time.Second)
		r.must(r.send())
		r.must(r.send())
		if err := r.send(); !errors.Is(err, component.ErrPause) {
			r.Fatalf("under back pressure: %v", err)
		}
		r.must(r.inlet.Keep(r.Context(), func(s component.Session) error {
			return s.Transfer(s.Create(), &component.Relationship{Index: 0})
		}))
		r.queued("Out", 3)

		brief, cancel := context.WithTimeout(r.Context(), time.Minute)
		defer cancel()
		if _, err := r.inlet.AwaitRoom(brief); !errors.Is(err, context.DeadlineExceeded) {
			r.Fatalf("waiting in vain: %v", err)
		}
		rooms := make(chan int, 2)
		for range 2 {
			go func() {
				room, _ := r.inlet.AwaitRoom(r.Context())
				rooms <- room
			}()
		}
		wait(time.Second)
		r.collect("Out")
		if first, second := <-rooms, <-rooms; first != 2 || second != 2 {
			r.Errorf("room for %d and %d, want 2", first, second)
		}
	})
}

// declareSubscribe is a listener that takes input too.
func (r *rig) declareSubscribe(s *component.Spec) component.ListenFunc {
	s.WithInput(func(context.Context, component.FlowFile) (*component.Relationship, error) { return component.Drop, nil })
	return r.declareListen(s)
}

func TestAFullDiskPausesAListenerThatHasInput(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run("{funnels: {In: {to: Subscribe}, Out: {}}, processors: {Subscribe: {to: Out}}}")
		wait(time.Second)
		r.must(r.send())
		r.disk.SetCapacity(1)
		_ = r.engine.Inject(r.into("Out"), engine.Sample{Content: make([]byte, 1<<20)}) // it finds the disk full
		if !r.store.Short() {
			r.Fatal("the disk is not full")
		}
		if r.inlet.HasRoom() {
			r.Error("it has room on a full disk")
		}
		r.waitsFor("Subscribe", engine.DiskFull)
	})
}

func TestAListenerWithInputDoesNotStartInAStatelessGroup(t *testing.T) {
	inBubble(t, func(r *rig) {
		err := r.apply(r.load(`
funnels: {In: {to: G}}
groups:
	G:
		engine: STATELESS
		inputPorts: {in: {to: Subscribe}}
		processors: {Subscribe: {terminate: success}}`))
		if err == nil || !strings.Contains(err.Error(), "belongs to no run") {
			r.Errorf("starting: %v", err)
		}
	})
}
