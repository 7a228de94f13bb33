package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
)

func exportCommand() *cobra.Command {
	format := string(flowio.YAML)
	var asJSON, withServices bool
	cmd := &cobra.Command{
		Use:   "export [GROUP]",
		Short: "Write a server's flow as YAML or as NiFi's JSON",
		Long: `Export writes a group, by default the whole flow, to standard output. The values of
sensitive properties and parameters are left out, and named on standard error.

` + namingHelp,
		Example: "  runnel export > flow.yaml\n  runnel export Orders --json > orders.json",
		Args:    cobra.MaximumNArgs(1),
	}
	choiceFlag(cmd, &format, "to", "the form to write", string(flowio.JSON), string(flowio.YAML))
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --to json")
	cmd.MarkFlagsMutuallyExclusive("to", "json")
	cmd.Flags().BoolVar(&withServices, "with-services", false, "include the services outside the group that it uses")
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) error {
		_, group, err := findGroup(ctx, c, args...)
		if err != nil {
			return err
		}
		if asJSON {
			format = string(flowio.JSON)
		}
		exported, err := c.Export(ctx, group, format, withServices)
		if err != nil {
			return err
		}
		for _, omission := range exported.Omitted {
			tell("%s", console.Line(omission))
		}
		if more := exported.OmittedCount - len(exported.Omitted); more > 0 {
			tell("also left out: %s", console.Plural(int64(more), "more secret"))
		}
		return sayData(string(exported.File))
	})
}

// applying is one `runnel apply`.
type applying struct {
	request                   wire.ApplyRequest
	parameters                parameterFlags
	group                     string
	dryRun, confirmed, asJSON bool
	wait                      *duration
}

// appliedPlan is what `apply --json` prints.
type appliedPlan struct {
	wire.ApplyPlan
	Applied bool `json:"applied"`
}

func applyCommand(catalog flow.Catalog) *cobra.Command {
	var a applying
	cmd := &cobra.Command{
		Use:   "apply FLOW",
		Short: "Make a server's flow equal to a file",
		Long: `Apply shows the difference between a file and a group, by default the whole flow, and
then makes that change in one edit. Only what changed restarts. Whatever the group
holds that the file lacks is removed; on a terminal, apply asks before it does that.
If someone changes the group in between, nothing is applied.

` + namingHelp,
		Example:           "  runnel apply flow.yaml --dry-run\n  runnel apply orders.yaml --child Orders --start --param-file prod.env",
		Args:              needs("FLOW"),
		ValidArgsFunction: completeFlows,
	}
	flags := cmd.Flags()
	flags.BoolVar(&a.dryRun, "dry-run", false, "show the difference, and change nothing")
	flags.StringVar(&a.group, "group", client.Root, "the `GROUP` to change")
	flags.StringVar(&a.request.Child, "child", "", "change the group of this `NAME` in that one instead, making it if it is missing")
	flags.BoolVar(&a.request.Start, "start", false, "start what is added, and enable its services")
	flags.BoolVar(&a.request.StartAll, "start-all", false, "also start what someone has stopped")
	flags.BoolVar(&a.request.KeepParameters, "keep-parameters", false, "let the server's parameter values win over the file's")
	flags.BoolVar(&a.request.AllowInvalid, "allow-invalid", false, "go ahead though something that is meant to run would be invalid")
	flags.BoolVar(&a.confirmed, "yes", false, "do not ask before removing components")
	a.parameters.declare(cmd)
	a.wait = waitFlag(cmd)
	jsonFlag(cmd, &a.asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) (err error) {
		if err := a.read(args[0], catalog); err != nil {
			return err
		}
		if _, a.request.GroupID, err = findGroup(ctx, c, a.group); err != nil {
			return err
		}
		return a.run(ctx, c)
	})
}

// read parses the file only to match parameters: the server may know types that this binary lacks.
func (a *applying) read(path string, catalog flow.Catalog) error {
	given, err := a.parameters.read()
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, flow.MaxBytes+1))
	switch {
	case err != nil:
		return err
	case len(data) == 0:
		return fmt.Errorf("%s is empty", path)
	case len(data) > flow.MaxBytes:
		return fmt.Errorf("%s: a flow file may be at most %d MB", path, flow.MaxBytes>>20)
	}
	if a.request.File, a.request.FileName = data, filepath.Base(path); len(given.named)+len(given.variables) == 0 {
		return nil
	}
	doc, err := flowio.Read(path, data, catalog)
	if err != nil {
		return err
	}
	set, err := given.set(doc)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, variable := range set.unused {
		tell("%s names no parameter of this flow", variable)
	}
	a.request.Parameters = set.values
	return nil
}

func (a *applying) run(ctx context.Context, c *client.Client) error {
	plan, err := c.Plan(ctx, a.request)
	if err == nil && !a.asJSON {
		err = say(describePlan(plan))
	}
	if err != nil {
		return err
	}
	if len(plan.Refusals) > 0 {
		return errors.Join(a.conclude(plan, false, ""), fmt.Errorf("%s cannot be applied: %s", a.request.FileName, strings.Join(plan.Refusals, "\n")))
	}
	if a.dryRun {
		return a.conclude(plan, false, "Would make %s on %s.\n", console.Plural(int64(len(plan.Changes)), "change"), console.Line(c.URL))
	}
	if err := a.confirm(ctx, c, plan); err != nil {
		return err
	}
	a.request.Token = plan.Token
	if plan, err = c.Apply(ctx, a.request); err != nil && client.StatusOf(err) == 0 {
		return advise(err, "The file may or may not have been applied. --dry-run tells which.")
	} else if err != nil {
		return err
	}
	if err := a.conclude(plan, true, "Made %s on %s.\n", console.Plural(int64(len(plan.Changes)), "change"), console.Line(c.URL)); err != nil {
		return err
	}
	if !a.request.Start && !a.request.StartAll && slices.ContainsFunc(plan.Changes, addsProcessor) {
		tell("what was added is stopped; 'runnel start' starts it")
	}
	var ids []string
	for _, started := range slices.Concat(plan.Starts, plan.Restarts) {
		ids = append(ids, started.ID)
	}
	items, err := toRun.await(ctx, c, ids, *a.wait)
	if err != nil {
		return err
	}
	return toRun.missed(items)
}

func addsProcessor(c wire.PlannedChange) bool {
	return c.Op == string(flow.Added) && (c.Kind == string(flow.KindProcessor) || c.Kind == string(flow.KindGroup))
}

func (a *applying) confirm(ctx context.Context, c *client.Client, plan wire.ApplyPlan) error {
	removes := slices.ContainsFunc(plan.Changes, func(c wire.PlannedChange) bool { return c.Op == string(flow.Removed) })
	if !removes || a.confirmed || a.asJSON || !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return nil
	}
	answer, err := ask(ctx, "This removes components from "+c.URL+". Apply it? [y/N] ", false)
	if err == nil && !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("nothing was changed")
	}
	return err
}

func (a *applying) conclude(plan wire.ApplyPlan, applied bool, format string, args ...any) error {
	if a.asJSON {
		return sayJSON(appliedPlan{plan, applied}, "  ")
	}
	return say(fmt.Sprintf(format, args...))
}

func describePlan(plan wire.ApplyPlan) string {
	named := func(components []wire.NamedComponent) (lines []string) {
		for _, c := range components {
			lines = append(lines, fmt.Sprintf("%s %q", c.Kind, c.Path))
		}
		return lines
	}
	var problems []string
	for _, p := range plan.Problems {
		problems = append(problems, fmt.Sprintf("%s %q: %s", p.Kind, p.Path, p.Message))
	}
	return console.Block(plan.Diff) + listed("Starts:", named(plan.Starts)) + listed("Restarts:", named(plan.Restarts)) +
		listed("Stops:", named(plan.Stops)) + listed("Problems afterwards:", problems)
}
