package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
)

// goal is a state that a command waits for components to reach.
type goal struct {
	verb, done string
	// The way to state leads through on.
	state, on string
	advice    string
}

var (
	toRun = goal{"start", "Started", wire.StateRunning, wire.StateStarting,
		"A processor that could not start does so by itself once the cause is gone, unless it is stopped."}
	toRest = goal{"stop", "Stopped", wire.StateStopped, wire.StateStopping,
		"It stops once it has finished the work that it had begun."}
)

// outcome is how one component stands after a start or a stop. Scripts rely on its names.
type outcome struct {
	wire.OutlineItem
	Changed bool `json:"changed"`
}

func startCommand() *cobra.Command {
	return toRun.command("Start processors or groups on a server", `Start starts processors, ports and groups, by default the whole flow, and enables the
services that they need and the cache servers in the groups. It passes over processors
and ports that are disabled. If anything could not start, it says why, and the exit status is 1.`, (*client.Client).Start)
}

func stopCommand() *cobra.Command {
	return toRest.command("Stop processors or groups on a server", `Stop stops processors, ports and groups, by default the whole flow, and waits until
they have finished their work. Queued data stays, and services stay enabled.`, (*client.Client).Stop)
}

func waitFlag(cmd *cobra.Command) *duration {
	wait := duration(30 * time.Second)
	cmd.Flags().Var(&wait, "wait", "how long to wait for components to start or to stop")
	return &wait
}

func (g goal) command(short, long string, request func(*client.Client, context.Context, []string) (wire.Scheduled, error)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: g.verb + " [COMPONENT...]", Short: short, Long: long + "\n\n" + namingHelp}
	jsonFlag(cmd, &asJSON)
	wait := waitFlag(cmd)
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) error {
		ids, err := findSchedulable(ctx, c, args)
		if err != nil {
			return err
		}
		scheduled, err := request(c, ctx, ids)
		if err != nil {
			return err
		}
		items, err := g.await(ctx, c, scheduled.Concerned, *wait)
		if err != nil {
			return err
		}
		outcomes := make([]outcome, len(items))
		for i, item := range items {
			_, changed := slices.BinarySearch(scheduled.Changed, item.ID)
			outcomes[i] = outcome{item, changed}
		}
		if asJSON {
			err = sayJSON(outcomes, "  ")
		} else {
			err = say(g.summary(outcomes))
		}
		if err != nil {
			return err
		}
		return g.missed(items)
	})
}

func findSchedulable(ctx context.Context, c *client.Client, names []string) (ids []string, err error) {
	outline, err := c.Outline(ctx)
	if err != nil || len(names) == 0 {
		return []string{outline.RootID}, err
	}
	for _, name := range names {
		item, err := outline.Find(name, flow.KindProcessor, flow.KindInputPort, flow.KindOutputPort, flow.KindGroup)
		if err != nil {
			return nil, err
		}
		ids = append(ids, item.ID)
	}
	return ids, nil
}

// await returns how some components stand once none is on its way, or the time is up.
func (g goal) await(ctx context.Context, c *client.Client, ids []string, wait duration) (items []wire.OutlineItem, err error) {
	deadline := time.Now().Add(time.Duration(wait))
	err = client.Poll(ctx, func() (bool, error) {
		outline, err := c.Outline(ctx)
		items = items[:0]
		var pending, blocked bool
		for _, id := range ids {
			if item := outline.Get(id); item != nil {
				items, pending = append(items, *item), pending || item.State == g.on
				// The users of a service that has failed would wait for it to the end.
				blocked = blocked || item.Kind == string(flow.KindService) && item.State == wire.StateFailed
			}
		}
		return !pending || blocked || time.Now().After(deadline), err
	})
	slices.SortStableFunc(items, func(a, b wire.OutlineItem) int { return strings.Compare(a.Path, b.Path) })
	return items, err
}

// reached takes what is invalid for stopped, too.
func (g goal) reached(item wire.OutlineItem) bool {
	return item.State == g.state || item.State == "" || g == toRest && item.State == wire.StateInvalid
}

func (g goal) summary(outcomes []outcome) string {
	var changed, services, already int64
	for _, o := range outcomes {
		switch isService := o.Kind == string(flow.KindService); {
		case !g.reached(o.OutlineItem), isService && !o.Changed:
		case isService:
			services++
		case o.Changed:
			changed++
		default:
			already++
		}
	}
	text := g.done + " " + console.Plural(changed, "component")
	if services > 0 {
		text += ", and enabled " + console.Plural(services, "service")
	}
	if already > 0 {
		text += fmt.Sprintf("; %s already %s", console.Count(already), g.state)
	}
	return text + ".\n"
}

// missed names the components that are not in the state, and why.
func (g goal) missed(items []wire.OutlineItem) error {
	var lines []string
	var count int64
	for _, item := range items {
		if g.reached(item) {
			continue
		}
		if count++; len(item.Reasons) == 0 {
			item.Reasons = []string{"it is still " + item.State}
		}
		for _, reason := range item.Reasons {
			lines = append(lines, fmt.Sprintf("%s %q: %s", item.Kind, item.Path, reason))
		}
	}
	if count == 0 {
		return nil
	}
	return fmt.Errorf("%s%s", listed(console.Plural(count, "component")+" did not "+g.verb+":", lines), g.advice)
}
