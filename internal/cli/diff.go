package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
)

func diffCommand(catalog *plan.Catalog) *cobra.Command {
	var asJSON, exitCode bool
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two flows",
		Long: `Diff lists what was added (+), removed (-), changed (~) and moved (>) between
two flows, which may be in different forms. It prints nothing if they are the same.`,
		Args:              needs("A", "B"),
		ValidArgsFunction: completeFlows,
		RunE: func(_ *cobra.Command, args []string) error {
			a, errA := flowio.Load(args[0], catalog)
			b, errB := flowio.Load(args[1], catalog)
			err := errors.Join(errA, errB)
			if err != nil {
				return err
			}
			changes := flow.Diff(a, b, catalog)
			if asJSON {
				err = sayJSON(wire.OrEmpty(changes), "  ")
			} else {
				err = sayData(changes.String())
			}
			if err == nil && exitCode && len(changes) > 0 {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as a JSON array")
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with status 1 if the flows differ")
	return cmd
}
