package cli

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
)

func convertCommand(catalog *plan.Catalog) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "convert FLOW --to json|yaml",
		Short: "Write a flow as NiFi's JSON or as YAML",
		Long: `Convert writes a flow to standard output, as NiFi's JSON or as Runnel's YAML.
The values of sensitive properties and parameters are left out, and named on
standard error. A password in a URL elsewhere is written, with a warning.`,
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
			for _, place := range passwordsInURLs(doc, catalog) {
				tell("%s: %s holds a URL with a password, which is written as it is", args[0], place)
			}
			return sayData(string(data))
		},
	}
	choiceFlag(cmd, &format, "to", "the form to write", string(flowio.JSON), string(flowio.YAML))
	return cmd
}

// urlPassword finds a password before a URL's host, or in its query as JDBC has it.
// One that starts as a reference or an expression is not in the text.
var urlPassword = regexp.MustCompile(`(?i)://(?:[^\s/:@]*:(?:[^\s/@#$]|[#$][^{\s])[^\s/]*@|\S*[?&;](?:password|passwd|pwd)=(?:[^\s&;#$]|[#$][^{]))`)

// passwordsInURLs names the properties and parameters that are written although they hold a password.
func passwordsInURLs(doc *flow.Document, catalog flow.Catalog) (places []string) {
	for c := range flow.All[flow.Configurable](doc) {
		config := c.Config()
		t := flow.FindType(catalog, c.Kind(), config.Type)
		for name, value := range config.Properties {
			declared := t.Property(name)
			sensitive := config.Descriptors[name].Sensitive || declared != nil && declared.Sensitive
			if value != nil && !sensitive && urlPassword.MatchString(*value) {
				places = append(places, fmt.Sprintf("%s: the property %q", doc.Describe(c), name))
			}
		}
	}
	for context := range flow.All[*flow.ParameterContext](doc) {
		for _, p := range context.Parameters {
			if value, _ := p.Text(); !p.Sensitive && urlPassword.MatchString(value) {
				places = append(places, fmt.Sprintf("%s: the parameter %q", doc.Describe(context), p.Name))
			}
		}
	}
	slices.Sort(places)
	return places
}
