package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/store/flowfile"
)

// tapping is one `runnel tap`.
type tapping struct {
	options            client.TapOptions
	count              uint64
	attributes, asJSON bool

	shown  uint64
	counts *wire.TapCounts
}

func tapCommand() *cobra.Command {
	var t tapping
	var limit duration
	cmd := &cobra.Command{
		Use:   "tap CONNECTION",
		Short: "Watch samples of the data that enters a connection",
		Long: `Tap prints samples of the FlowFiles that enter a connection from now on, until Ctrl-C.
The flow never waits for it. A processor that has one outgoing connection stands for that.

` + namingHelp,
		Example: "  runnel tap Read --attributes\n  runnel tap 'Read -[success]-> Write' --filter '${country:equals(\"FR\")}' --count 1 --json",
		Args:    needs("CONNECTION"),
	}
	flags := cmd.Flags()
	flags.StringVar(&t.options.Filter, "filter", "", "only FlowFiles for which this `EXPRESSION` is true")
	flags.Float64Var(&t.options.Rate, "rate", 5, "at most `N` samples a second, from 0.01 to 100")
	flags.IntVar(&t.options.Bytes, "bytes", 1024, "show the first `N` bytes of each content, up to 65536")
	flags.Uint64VarP(&t.count, "count", "n", 0, "exit after `N` samples")
	flags.Var(&limit, "for", "exit after this long")
	flags.BoolVarP(&t.attributes, "attributes", "a", false, "show all attributes")
	jsonFlag(cmd, &t.asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) error {
		outline, err := c.Outline(ctx)
		if err != nil {
			return err
		}
		connection, err := outline.FindOutput(args[0])
		if err != nil {
			return err
		}
		err = watchFor(ctx, limit, func(ctx context.Context) error { return t.watch(ctx, c, connection) })
		if t.counts != nil {
			tell("%s", t.tally())
		}
		return err
	})
}

func (t *tapping) watch(ctx context.Context, c *client.Client, connection *wire.OutlineItem) error {
	for e, err := range c.Tap(ctx, connection.ID, t.options) {
		var event wire.TapEvent
		if err == nil {
			err = e.Decode(&event)
		}
		if err != nil {
			return err
		}
		if event.Counts != nil {
			if t.counts == nil {
				tell("tapping %q", connection.Path)
			} else if t.counts.Failed == 0 && event.Counts.Failed > 0 {
				tell("the filter failed: %s", console.Line(event.Counts.LastFailure))
			}
			t.counts = event.Counts
		}
		if event.Reason != "" {
			return fmt.Errorf("the tap has ended: %s", event.Reason)
		}
		if event.Sample != nil {
			t.shown++
			if err := t.show(event); err != nil || t.shown == t.count {
				return err
			}
		}
	}
	return nil
}

func (t *tapping) show(e wire.TapEvent) error {
	s := e.Sample
	if t.asJSON {
		return sayJSON(struct {
			Time string `json:"time"`
			*wire.FlowFileExcerpt
		}{e.Time, s}, "")
	}
	var lines []string
	if t.attributes {
		for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
			lines = append(lines, name+" = "+s.Attributes[name])
		}
	}
	switch {
	case s.Size == 0 || t.options.Bytes == 0:
	case s.Text != nil:
		for line := range strings.Lines(*s.Text) {
			lines = append(lines, "| "+strings.TrimRight(line, "\r\n"))
		}
	case s.Base64 != "":
		lines = append(lines, "not text; in base 64: "+s.Base64)
	default:
		lines = append(lines, "the content has left the archive")
	}
	if s.Truncated && t.options.Bytes > 0 {
		lines = append(lines, "...")
	}
	heading := console.Line(fmt.Sprintf("%s  %s  %s  %s",
		localTime(e.Time, time.TimeOnly+".000"), s.Attributes["uuid"], console.Bytes(s.Size), s.Attributes[flowfile.FilenameAttr]))
	if lines == nil {
		return say(heading + "\n")
	}
	return say(listed(heading, lines))
}

func (t *tapping) tally() string {
	text := "showed " + console.Plural(int64(t.shown), "sample")
	for _, part := range []struct {
		count int64
		what  string
	}{{t.counts.PassedOver, "came too fast"}, {t.counts.Unmatched, "did not match"}, {t.counts.Failed, "failed the filter"}} {
		if part.count > 0 {
			text += fmt.Sprintf("; %s %s", console.Count(part.count), part.what)
		}
	}
	return text
}
