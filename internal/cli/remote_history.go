package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
)

func historyCommand() *cobra.Command {
	var before uint64
	var limit int
	var asJSON bool
	cmd := &cobra.Command{Use: "history", Short: "List who changed what on a server", Args: needs()}
	cmd.Flags().IntVar(&limit, "limit", 20, "list at most `N` edits, up to 500")
	cmd.Flags().Uint64Var(&before, "before", 0, "only edits older than the one with this `NUMBER`")
	jsonFlag(cmd, &asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, _ []string) error {
		page, err := c.Edits(ctx, before, limit)
		if err != nil {
			return err
		}
		if slices.Reverse(page.Edits); page.Next > 0 {
			defer tell("for older edits, add --before %d", page.Next)
		}
		if asJSON {
			return sayJSON(wire.OrEmpty(page.Edits), "  ")
		}
		table := console.NewTable(">EDIT", "TIME", "USER", "SUMMARY")
		for _, e := range page.Edits {
			if e.RevertedBy > 0 {
				e.Summary += fmt.Sprintf(" (taken back by %d)", e.RevertedBy)
			}
			table.Add(strconv.FormatUint(e.Number, 10), e.Time.Local().Format(time.DateTime), e.User, e.Summary)
		}
		return say(table.String())
	})
}

func undoCommand() *cobra.Command {
	return reversalCommand("undo", "Take back your latest edit on a server, or any by its number", (*client.Client).Undo)
}

func redoCommand() *cobra.Command {
	return reversalCommand("redo", "Take back your latest undo, or any by its number", (*client.Client).Redo)
}

func reversalCommand(name, short string, revert func(*client.Client, context.Context, wire.UndoRequest) (wire.Rollback, error)) *cobra.Command {
	var request wire.UndoRequest
	var asJSON bool
	cmd := &cobra.Command{Use: name + " [EDIT]", Short: short, Args: cobra.MaximumNArgs(1)}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "show the changes, and make none")
	jsonFlag(cmd, &asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) (err error) {
		if len(args) > 0 {
			if request.Edit, err = strconv.ParseUint(args[0], 10, 64); err != nil || request.Edit == 0 {
				return usagef("an EDIT is a number from 'runnel history', not %q", args[0])
			}
		}
		done, err := revert(c, ctx, request)
		if err != nil {
			return err
		}
		if asJSON {
			return sayJSON(done, "  ")
		}
		verb := "Took back"
		if request.DryRun {
			verb = "Would take back"
		}
		return say(fmt.Sprintf("%s edit %d: %s\n%s", verb, done.Edit, console.Line(done.Summary), listed("Changes:", describeChanges(done.Changes))))
	})
}

func describeChanges(changes []wire.EditChange) (lines []string) {
	side := func(value *string) string {
		if value == nil {
			return "(not set)"
		}
		return strconv.Quote(*value)
	}
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s %s %q", c.Op, c.Kind, cmp.Or(c.Path, c.ID)))
		for _, f := range c.Fields {
			lines = append(lines, fmt.Sprintf("  %s: %s -> %s", f.Field, side(f.Before), side(f.After)))
		}
	}
	return lines
}
