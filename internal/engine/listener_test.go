package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"runnel.example/runnel/component"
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
