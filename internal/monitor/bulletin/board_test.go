package bulletin_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/internal/monitor/bulletin"
)

// open returns a running board, the node's logger, and what stops the board.
func open(t *testing.T, dir string) (*bulletin.Board, *slog.Logger, func()) {
	b := bulletin.NewBoard()
	b.Open(dir, func(err error) {
		if err != nil {
			t.Error(err)
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { b.Run(ctx) })
	return b, b.Logger(slog.New(slog.DiscardHandler)), func() { cancel(); running.Wait() }
}

func want(t *testing.T, list []*bulletin.Bulletin, messages ...string) {
	t.Helper()
	var got []string
	for _, b := range list {
		got = append(got, b.Message)
	}
	if !slices.Equal(got, messages) {
		t.Errorf("got %q, want %q", got, messages)
	}
}

func TestAFloodIsFoldedAndEveryMessageIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, log, stop := open(t, t.TempDir())
		for i := range 6000 {
			log.Error("the same", "uuid", i)
			log.Warn(fmt.Sprint("different ", i))
			time.Sleep(10 * time.Millisecond)
		}
		stop()
		posted, counted := map[slog.Level]int{}, map[slog.Level]int64{}
		var last *bulletin.Bulletin
		for each := range b.History(math.MaxInt64) {
			posted[each.Level]++
			counted[each.Level] += 1 + each.Repeats + each.Skipped
			if last == nil && each.Level == slog.LevelError {
				last = each
			}
		}
		if counted[slog.LevelError] != 6000 || counted[slog.LevelWarn] != 6000 || posted[slog.LevelError] > 8 || posted[slog.LevelWarn] > 77 {
			t.Errorf("posted %v, standing for %v", posted, counted)
		}
		if last.FlowFile != "5999" || last.Repeats == 0 {
			t.Errorf("the last summary is %+v", last)
		}
	})
}

func TestTheBoardForgetsAndTheHistoryDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		b, log, stop := open(t, dir)
		log.Warn("expired")
		time.Sleep(4 * time.Minute)
		log.Info("below the level")
		log.With("disk", "a").Error("shown", "error", errors.New("why"))
		want(t, b.After(0), "expired", "shown disk=a: why")
		want(t, b.After(b.After(0)[0].ID), "shown disk=a: why")
		time.Sleep(time.Minute)
		want(t, b.Of(""), "shown disk=a: why")

		log.Warn("cleared")
		log.Warn("cleared")
		if cleared := b.Clear([]string{""}, time.Now()); cleared != 3 {
			t.Errorf("cleared %d", cleared)
		}
		time.Sleep(time.Second)
		log.Warn("cleared")
		want(t, b.Of(""), "cleared")
		lastID := b.Of("")[0].ID
		stop()

		b, log, stop = open(t, dir)
		defer stop()
		log.Warn("new")
		want(t, b.After(0), "cleared", "new")
		want(t, b.After(lastID), "new")
		want(t, slices.Collect(b.History(lastID)), "cleared", "cleared", "shown disk=a: why", "expired")
		time.Sleep(31 * 24 * time.Hour)
		want(t, slices.Collect(b.History(math.MaxInt64)))
		if !b.Empty() {
			t.Error("the board holds on to old bulletins")
		}
	})
}

func TestALongMessageIsCutBetweenCharacters(t *testing.T) {
	b, log, stop := open(t, t.TempDir())
	defer stop()
	log.Error(strings.Repeat("€", 1<<20))
	if m := b.Of("")[0].Message; len(m) > bulletin.MaxMessage+3 || !utf8.ValidString(m) || !strings.HasSuffix(m, "€…") {
		t.Errorf("%d bytes, ending in %q", len(m), m[len(m)-9:])
	}
}
