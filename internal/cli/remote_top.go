package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

const (
	// rateWait is how long a single table waits for a second picture, which has rates. An idle flow sends none.
	rateWait = 1500 * time.Millisecond
	// longestOutage lets a server restart.
	longestOutage = time.Minute
)

// topView is one `runnel top`.
type topView struct {
	asJSON, follow bool
	client         *client.Client
	group          string
	// screen is nil unless the table is redrawn in place.
	screen *console.Screen

	picture      map[string]wire.LiveStatus
	at           string
	pictures     int
	lastBulletin int64
	heard        time.Time
}

// topRow is a processor or a port. Scripts rely on its names.
type topRow struct {
	wire.LiveStatus
	Path string `json:"path"`
	// Backlog is what its incoming connections hold.
	Backlog amount `json:"backlog"`
}

func topCommand() *cobra.Command {
	var t topView
	var limit duration
	cmd := &cobra.Command{
		Use:   "top [GROUP]",
		Short: "Watch a server's busiest processors",
		Long: `Top shows what each processor does per second, and what waits for it, the busiest
first. On a terminal it is redrawn until Ctrl-C, with warnings and errors above it.
Elsewhere, and with --json, it prints one picture, unless --follow or --for is given.

` + namingHelp,
		Args: cobra.MaximumNArgs(1),
	}
	jsonFlag(cmd, &t.asJSON)
	cmd.Flags().BoolVarP(&t.follow, "follow", "f", false, "print each new picture below the last")
	cmd.Flags().Var(&limit, "for", "exit after this long")
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) (err error) {
		if t.client, t.group = c, client.Root; len(args) > 0 {
			if _, t.group, err = findGroup(ctx, c, args...); err != nil {
				return err
			}
		}
		if _, _, ok := console.Size(os.Stdout); ok && !t.asJSON && !t.follow {
			t.screen = console.NewScreen(os.Stdout)
		} else if !t.follow && limit == 0 {
			return t.once(ctx)
		}
		return watchFor(ctx, limit, t.live)
	})
}

func (t *topView) once(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var rows []topRow
	err := watchFor(ctx, 0, func(ctx context.Context) error {
		return t.watch(ctx, func() error {
			if rows = t.rows(); t.pictures > 1 {
				return errEnough
			}
			time.AfterFunc(rateWait, func() { stop(errEnough) })
			return nil
		})
	})
	if err != nil {
		return err
	}
	return t.show(rows)
}

// live goes on through an outage, once it has had a picture.
func (t *topView) live(ctx context.Context) error {
	var told time.Time
	return client.Poll(ctx, func() (bool, error) {
		before := t.pictures
		err := t.watch(ctx, func() error { return t.show(t.rows()) })
		if t.pictures > before {
			t.heard = time.Now()
		}
		if !client.IsOutage(err) || time.Since(t.heard) > longestOutage {
			return true, err
		}
		if told != t.heard {
			told = t.heard
			t.note("the server is out of reach; trying again for a minute")
		}
		return false, nil
	})
}

// watch reads one stream, and calls changed whenever the picture is whole.
func (t *topView) watch(ctx context.Context, changed func() error) error {
	for e, err := range t.client.Watch(ctx, t.group, t.lastBulletin) {
		switch {
		case err != nil:
		case e.Name == wire.EventStatus:
			var status wire.StatusEvent
			if err = e.Decode(&status); err == nil && t.update(status) {
				err = changed()
			}
		case e.Name == wire.EventBulletins:
			var posted wire.BulletinsEvent
			err = e.Decode(&posted)
			for _, b := range posted.Bulletins {
				if t.lastBulletin = b.ID; b.Level == "WARNING" || b.Level == "ERROR" {
					t.note(describeBulletin(b))
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *topView) update(e wire.StatusEvent) (whole bool) {
	if e.Full || t.picture == nil {
		t.picture = map[string]wire.LiveStatus{}
	}
	for _, id := range e.Gone {
		delete(t.picture, id)
	}
	for _, c := range e.Components {
		t.picture[c.ID] = c
	}
	if !e.More {
		t.at, t.pictures = e.Time, t.pictures+1
	}
	return !e.More
}

func (t *topView) note(line string) {
	if t.screen == nil {
		tell("%s", console.Line(line))
	} else {
		fmt.Fprintln(t.screen, console.Line(line))
	}
}

func (t *topView) rows() []topRow {
	rows := map[string]topRow{}
	for id, c := range t.picture {
		if c.RunStatus != "" && c.Kind != string(flow.KindGroup) {
			rows[id] = topRow{LiveStatus: c, Path: t.path(c)}
		}
	}
	for _, c := range t.picture {
		if row, ok := rows[c.DestinationID]; ok {
			row.Backlog = amount{row.Backlog.Count + c.QueuedCount, row.Backlog.Bytes + c.QueuedBytes}
			rows[row.ID] = row
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b topRow) int {
		return cmp.Or(cmp.Compare(max(b.Rate.In, b.Rate.Out), max(a.Rate.In, a.Rate.Out)), cmp.Compare(b.Backlog.Count, a.Backlog.Count),
			cmp.Compare(b.Bulletins, a.Bulletins), cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
}

// path starts below the group that is watched.
func (t *topView) path(c wire.LiveStatus) string {
	path := cmp.Or(c.Name, c.ID)
	for range t.picture { // at most, should a server send groups in a circle
		if c = t.picture[c.GroupID]; c.GroupID == "" || c.ID == t.group {
			break
		}
		path = cmp.Or(c.Name, c.ID) + "/" + path
	}
	return path
}

func (t *topView) show(rows []topRow) error {
	switch {
	case t.asJSON:
		return sayJSON(map[string]any{"time": t.at, "queued": t.queued(), "components": wire.OrEmpty(rows)}, "")
	case t.screen == nil:
		return say(strings.Join(t.frame(rows, math.MaxInt, math.MaxInt), "\n") + "\n\n")
	}
	if columns, height, ok := console.Size(os.Stdout); ok {
		t.screen.Pin(t.frame(rows, columns-1, height-1))
	}
	return nil
}

func (t *topView) queued() (all amount) {
	for _, c := range t.picture {
		if c.Kind == string(flow.KindConnection) {
			all = amount{all.Count + c.QueuedCount, all.Bytes + c.QueuedBytes}
		}
	}
	return all
}

func (t *topView) frame(rows []topRow, columns, height int) []string {
	const figureColumns = 62
	shown := rows[:min(len(rows), max(height-2, 0))]
	table := console.NewTable("PROCESSOR", ">IN/S", ">OUT/S", ">WRITTEN/S", ">BUSY", ">QUEUED", ">ERRORS", "STATE")
	whole := func(rate float64) string { return console.Count(int64(math.Round(rate))) }
	for _, r := range shown {
		table.Add(console.Clip(console.Line(r.Path), max(columns-figureColumns, 12)), whole(r.Rate.In), whole(r.Rate.Out), console.Bytes(int64(r.Rate.Written)),
			whole(100*r.Rate.TaskSeconds)+"%", console.Count(r.Backlog.Count), console.Count(int64(r.Bulletins)), r.state())
	}
	footer := fmt.Sprintf("%s, %s queued", console.Line(localTime(t.at, time.TimeOnly)), describeSize(store.Size(t.queued())))
	if hidden := len(rows) - len(shown); hidden > 0 {
		footer += fmt.Sprintf("; %s more processors", console.Count(int64(hidden)))
	}
	lines := append(table.Lines(), footer)
	for i := range lines {
		lines[i] = console.Clip(lines[i], columns)
	}
	return lines
}

func (r topRow) state() string {
	switch status := strings.ToLower(r.RunStatus); {
	case r.Failure != "":
		return wire.StateFailed
	case status == wire.StateInvalid:
		return status
	default:
		return cmp.Or(r.Waiting, r.Phase, status)
	}
}
