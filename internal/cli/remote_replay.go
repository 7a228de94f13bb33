package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/provenance"
)

// replayed is what `replay --json` prints. Scripts rely on its names.
type replayed struct {
	DryRun   bool                 `json:"dryRun"`
	Matched  int64                `json:"matched"`
	Replayed amount               `json:"replayed"`
	Skipped  []wire.SkippedEvents `json:"skipped"`
}

func replayCommand() *cobra.Command {
	var filter eventFilter
	var event uint64
	var dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "replay FILTER...",
		Short: "Send past FlowFiles through a server's flow again",
		Long: `Replay queues a copy of each FlowFile that 'runnel provenance' finds with the same
filters, in the connection that it was taken from. Each is replayed once, from its
oldest matching event that can be. Name a component, or a parent and its children
may both be replayed. Ctrl-C stops it, and what was replayed stays.`,
		Example: "  runnel replay --component Write --since 2h --dry-run\n  runnel replay --event 4096",
		Args:    needs(),
	}
	cmd.Flags().SortFlags = false
	names := filter.declare(cmd)
	cmd.Flags().Uint64Var(&event, "event", 0, "only the event with this `ID`")
	for _, name := range names {
		cmd.MarkFlagsMutuallyExclusive("event", name)
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "count what would be replayed, and change nothing")
	jsonFlag(cmd, &asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, _ []string) error {
		if err := filter.read(); err != nil {
			return err
		}
		var done wire.BulkReplay
		var failure error
		switch {
		case cmd.Flags().Changed("event"):
			done, failure = replayEvent(ctx, c, event, dryRun)
		case reflect.DeepEqual(filter.Query, provenance.Query{}):
			return usagef("give at least one filter, such as --component or --since")
		default:
			done, failure = replayMatches(ctx, c, filter.Query, dryRun)
		}
		if failure != nil && done.Matched == 0 {
			return failure
		}
		r := replayed{dryRun, done.Matched, amount{done.Replayed, done.ReplayedBytes}, wire.OrEmpty(done.Skipped)}
		if r.Matched == 0 {
			tell("no event matches%s", filter.hints(ctx, serverHistory{c}))
		}
		return errors.Join(r.show(asJSON), failure, r.shortfall())
	})
}

func replayMatches(ctx context.Context, c *client.Client, q provenance.Query, dryRun bool) (done wire.BulkReplay, err error) {
	if q.Component, err = (serverHistory{c}).resolve(ctx, q.Component, true); err != nil {
		return done, err
	}
	return c.Replay(ctx, wire.BulkReplayRequest{ProvenanceFilter: wireFilter(q), DryRun: dryRun})
}

func replayEvent(ctx context.Context, c *client.Client, id uint64, dryRun bool) (done wire.BulkReplay, err error) {
	e, err := c.Event(ctx, id)
	switch {
	case err != nil:
	case e.ReplayAvailable == nil || !*e.ReplayAvailable || e.InputContentClaimFileSizeBytes == nil:
		err = fmt.Errorf("event %d cannot be replayed: %s", id, e.ReplayExplanation)
	case !dryRun:
		err = c.ReplayEvent(ctx, id)
	}
	if err != nil {
		return done, err
	}
	return wire.BulkReplay{Matched: 1, Replayed: 1, ReplayedBytes: *e.InputContentClaimFileSizeBytes}, nil
}

func (r replayed) show(asJSON bool) error {
	if asJSON {
		return sayJSON(r, "  ")
	}
	verb := "Replayed"
	if r.DryRun {
		verb = "Would replay"
	}
	var skipped []string
	for _, s := range r.Skipped {
		skipped = append(skipped, fmt.Sprintf("%s, such as %d: %s", console.Plural(s.Count, "event"), s.FirstEventID, s.Explanation))
	}
	return say(fmt.Sprintf("%s %s, from %s.\n%s", verb, describeSize(store.Size(r.Replayed)), console.Plural(r.Matched, "matching event"), listed("Skipped:", skipped)))
}

// shortfall passes over the events that any broad search has, and that cost no FlowFile.
func (r replayed) shortfall() error {
	for _, s := range r.Skipped {
		if r.Replayed.Count == 0 || s.Reason != "sameFlowFile" && s.Reason != "noInput" {
			return errors.New("not all that matches can be replayed")
		}
	}
	return nil
}
