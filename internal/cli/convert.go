package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
)

func convertCommand(catalog *plan.Catalog) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "convert FLOW --to json|yaml",
		Short: "Write a flow as NiFi's JSON or as YAML",
		Long: `Convert writes a flow to standard output, as NiFi's JSON or as Runnel's YAML.
Secrets are left out, and named on standard error.`,
		Example:           "  runnel convert flow.json --to yaml > flow.yaml",
		Args:              needs("FLOW"),
		ValidArgsFunction: completeFlows,
		RunE: func(_ *cobra.Command, args []string) error {
			if format == "" {
				return usagef("give --to json or --to yaml")
			}
			doc, err := flowio.Load(args[0], catalog)
			if err != nil {
				return err
			}
			data, omitted, err := flowio.Write(doc, flowio.Format(format), catalog)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			for _, secret := range omitted {
				tell("%s: %s", args[0], secret)
			}
			return sayData(string(data))
		},
	}
	choiceFlag(cmd, &format, "to", "the form to write", string(flowio.JSON), string(flowio.YAML))
	return cmd
}
