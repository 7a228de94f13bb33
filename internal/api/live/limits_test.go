package live

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/refusal"
)

func TestWorkThatIgnoresItsTimeKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlaces("trials", 1)
		run := func(takes time.Duration) error {
			_, err := timed(t.Context(), p, time.Second, func(context.Context) (*int, error) {
				time.Sleep(takes)
				return new(1), nil
			})
			return err
		}
		if err := run(time.Minute); !errors.Is(err, overtime(time.Second)) {
			t.Errorf("too long: %v", err)
		}
		if err := run(0); refusal.Of(err) != refusal.TooMany {
			t.Errorf("meanwhile: %v", err)
		}
		time.Sleep(time.Minute)
		if err := run(0); err != nil {
			t.Errorf("afterwards: %v", err)
		}
	})
}
