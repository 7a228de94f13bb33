package listen

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
)

// inlet has a fixed room, and fails its first commits.
type inlet struct {
	component.Inlet
	room, failures int
}

func (in *inlet) AwaitRoom(context.Context) (int, error) { return in.room, nil }

func (in *inlet) Keep(_ context.Context, work func(component.Session) error) error {
	if in.failures--; in.failures >= 0 {
		return errors.New("the disk is full")
	}
	return work(nil)
}

// commits sends each letter as a message after a pause, and returns what each commit held.
func commits(t *testing.T, in *inlet, batchSize int, pause time.Duration, letters string) (stored []string) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBacklog(BacklogOptions{
			Capacity: 4, BatchSize: batchSize, Linger: 500 * time.Millisecond, Log: slog.New(slog.DiscardHandler),
			Store: func(_ context.Context, _ component.Session, messages []Message) error {
				var text []byte
				for _, m := range messages {
					text = append(text, m.Data...)
				}
				stored = append(stored, string(text))
				return nil
			},
		})
		b.Run(t.Context(), in, func() {
			reused := make([]byte, 1)
			for _, reused[0] = range []byte(letters) {
				time.Sleep(pause)
				b.Put(Message{Data: reused})
			}
		})
	})
	return stored
}

func TestBacklog(t *testing.T) {
	for name, c := range map[string]struct{ got, want []string }{
		"keeps to the room, and tries again": {commits(t, &inlet{room: 2, failures: 3}, 1, time.Millisecond, "abcde"), []string{"a", "bc", "de"}},
		"fills batches":                      {commits(t, &inlet{room: 9}, 3, time.Millisecond, "abcde"), []string{"abc", "de"}},
		"ends a batch at a silence":          {commits(t, &inlet{room: 9}, 3, time.Minute, "ab"), []string{"a", "b"}},
		"ends a trickle after a second":      {commits(t, &inlet{room: 9}, 9, 400*time.Millisecond, "abcd"), []string{"abc", "d"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}
