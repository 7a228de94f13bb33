package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
)

// tester is one `runnel test`.
type tester struct {
	catalog        *plan.Catalog
	only           string
	verbose        bool
	passed, failed int
}

func testCommand(catalog *plan.Catalog) *cobra.Command {
	t := &tester{catalog: catalog}
	cmd := &cobra.Command{
		Use:   "test [DIR | FILE]...",
		Short: "Run flow tests",
		Long: `Test runs every *` + flowtest.Suffix + ` or *.test.yml in and below a directory, by default
this one. A flow test feeds FlowFiles to a processor or a group, and states what
must come out where.`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			// The first signal lets a test remove its scratch directory.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop)
			return t.run(ctx, paths)
		},
	}
	cmd.Flags().StringVar(&t.only, "name", "", "run only the tests with this `TEXT` in their names")
	cmd.Flags().BoolVarP(&t.verbose, "verbose", "v", false, "list the tests that pass too")
	return cmd
}

func (t *tester) run(ctx context.Context, paths []string) error {
	for _, path := range paths {
		files, err := flowtest.Find(path)
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := t.runFile(ctx, file); err != nil {
				return err
			}
		}
	}
	if t.passed+t.failed == 0 {
		return fmt.Errorf("no test has %q in its name", t.only)
	}
	if err := say(fmt.Sprintf("%d passed, %d failed\n", t.passed, t.failed)); err != nil || t.failed == 0 {
		return err
	}
	return errReported
}

func (t *tester) runFile(ctx context.Context, file string) error {
	cases, problems := flowtest.Load(file)
	if problems != nil {
		return t.report(flowtest.Result{File: file, Name: "cannot be read", Failures: problems})
	}
	for _, c := range cases {
		if !strings.Contains(c.Name, t.only) {
			continue
		}
		result := c.Run(ctx, t.catalog, flowtest.Runnel())
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := t.report(result); err != nil {
			return err
		}
	}
	return nil
}

// report writes the verdict to standard output, and the reasons to standard error.
func (t *tester) report(r flowtest.Result) error {
	name := console.Line(r.File+": "+r.Name) + "\n"
	if len(r.Failures) == 0 {
		if t.passed++; t.verbose {
			return say("ok   " + name)
		}
		return nil
	}
	t.failed++
	err := say("FAIL " + name)
	for line := range strings.Lines(console.Block(r.Failures.Error() + "\n" + r.Log)) {
		fmt.Fprint(os.Stderr, "     "+line)
	}
	return err
}
