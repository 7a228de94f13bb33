package cli

import (
	"cmp"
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
	"runnel.example/runnel/internal/store"
)

const recentErrors = 10

// flowStatus is what `status --json` prints. Scripts rely on its names.
type flowStatus struct {
	Server string `json:"server"`
	// Counts is of processors and ports, by state.
	Counts     map[string]int        `json:"counts"`
	Queued     amount                `json:"queued"`
	Components []wire.OutlineItem    `json:"components"`
	Errors     []wire.BulletinRecord `json:"errors"`
}

func statusCommand() *cobra.Command {
	var asJSON bool
	since := moment(time.Now().Add(-time.Hour))
	cmd := &cobra.Command{
		Use:   "status [GROUP]",
		Short: "Show what runs on a server, what is wrong, and what is queued",
		Long:  "Status lists a server's components and their states, why any cannot run, the queues\nthat hold data, and the latest warnings and errors.\n\n" + namingHelp,
		Args:  cobra.MaximumNArgs(1),
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().Var(&since, "since", "show warnings and errors from this time on")
	cmd.Flags().Lookup("since").DefValue = "1h"
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) error {
		outline, group, err := findGroup(ctx, c, args...)
		if err != nil {
			return err
		}
		source := group
		if group == outline.RootID {
			source = "" // with the node's own
		}
		page, err := c.Bulletins(ctx, source, time.Time(since), recentErrors)
		if err != nil {
			return err
		}
		slices.Reverse(page.Bulletins)
		s := flowStatus{Server: c.URL, Counts: map[string]int{}, Components: []wire.OutlineItem{}, Errors: wire.OrEmpty(page.Bulletins)}
		for _, item := range outline.Components {
			if outline.Within(&item, group) {
				s.add(item)
			}
		}
		if asJSON {
			return sayJSON(s, "  ")
		}
		return say(s.String())
	})
}

func (s *flowStatus) add(item wire.OutlineItem) {
	s.Components = append(s.Components, item)
	s.Queued.Count, s.Queued.Bytes = s.Queued.Count+item.QueuedCount, s.Queued.Bytes+item.QueuedBytes
	if item.State != "" && item.Kind != string(flow.KindService) {
		s.Counts[item.State]++
	}
}

func (s *flowStatus) String() string {
	components := console.NewTable("COMPONENT", "TYPE", "STATE")
	queues := console.NewTable("CONNECTION", ">QUEUED", ">SIZE")
	var problems, logged []string
	for _, c := range s.Components {
		if c.State != "" {
			components.Add(c.Path, cmp.Or(c.Type, c.Kind), c.State)
		}
		if c.QueuedCount > 0 {
			queues.Add(c.Path, console.Count(c.QueuedCount), console.Bytes(c.QueuedBytes))
		}
		for _, reason := range c.Reasons {
			problems = append(problems, fmt.Sprintf("%s %q: %s", c.Kind, c.Path, reason))
		}
	}
	for _, b := range s.Errors {
		logged = append(logged, describeBulletin(b))
	}
	var text strings.Builder
	for _, table := range []*console.Table{components, queues} {
		if !table.Empty() {
			fmt.Fprintln(&text, table)
		}
	}
	for _, part := range []string{listed("Problems:", problems), listed("Latest warnings and errors:", logged)} {
		if part != "" {
			fmt.Fprintln(&text, part)
		}
	}
	counts := []string{console.Count(int64(s.Counts[wire.StateRunning])) + " " + wire.StateRunning}
	for _, state := range []string{wire.StateStarting, wire.StateStopping, wire.StateStopped, wire.StateFailed, wire.StateInvalid, wire.StateDisabled} {
		if n := s.Counts[state]; n > 0 {
			counts = append(counts, console.Count(int64(n))+" "+state)
		}
	}
	fmt.Fprintf(&text, "%s: %s; %s queued.\n", console.Line(s.Server), strings.Join(counts, ", "), describeSize(store.Size(s.Queued)))
	return text.String()
}

// listed indents untrusted lines below a heading. With no lines it is empty.
func listed(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(heading + "\n")
	for _, line := range lines {
		text.WriteString("  " + console.Line(line) + "\n")
	}
	return text.String()
}

func describeBulletin(b wire.BulletinRecord) string {
	text := fmt.Sprintf("%s %s %s: %s", localTime(b.Time, time.DateTime), b.Level, cmp.Or(b.SourcePath, "the server"), b.Message)
	if more := b.Repeats + b.Skipped; more > 0 {
		text += fmt.Sprintf(" (and %s more)", console.Count(more))
	}
	return text
}
