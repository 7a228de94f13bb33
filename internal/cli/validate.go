package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// verdict is a line of `validate --json`. Scripts rely on its names.
type verdict struct {
	File     string    `json:"file"`
	Loaded   bool      `json:"loaded"`
	Problems []finding `json:"problems"`
}

type finding struct {
	Kind      component.ProblemKind `json:"kind"`
	Component string                `json:"component"`
	Message   string                `json:"message"`
	ID        string                `json:"id,omitempty"`
	Line      int                   `json:"line,omitempty"`
	// Blocking is whether `runnel run` refuses the flow for it.
	Blocking bool `json:"blocking"`
}

func validateCommand(catalog *plan.Catalog) *cobra.Command {
	var given parameterFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate FLOW...",
		Short: "Say what in a flow will not run",
		Long: `Validate says what in a flow will not run. It starts nothing and touches no network.

The kinds unknown-type, unknown-property and unsupported mean that Runnel lacks
something; invalid means that the flow or this machine does.`,
		Args:              func(cmd *cobra.Command, args []string) error { return needs("FLOW")(cmd, args[:min(len(args), 1)]) },
		ValidArgsFunction: completeFlows,
		RunE: func(_ *cobra.Command, files []string) error {
			values, err := given.read()
			if err != nil {
				return err
			}
			var outcome error
			for _, file := range files {
				v, err := validate(file, values, catalog)
				if err != nil {
					return err
				}
				if len(v.Problems) > 0 {
					outcome = errReported
				}
				if asJSON {
					err = sayJSON(v, "")
				} else {
					err = v.show()
				}
				if err != nil {
					return err
				}
			}
			return outcome
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON for each file")
	given.declare(cmd)
	return cmd
}

func validate(file string, values parameters, catalog *plan.Catalog) (verdict, error) {
	v := verdict{File: file, Problems: []finding{}}
	p, _, err := loadPlan(file, values, catalog)
	if malformed, ok := errors.AsType[flow.Problems](err); ok {
		for _, each := range malformed {
			v.Problems = append(v.Problems, finding{component.Invalid, each.Component, each.Message, each.ComponentID, each.Line, true})
		}
		return v, nil
	} else if err != nil {
		return v, err
	}
	v.Loaded = true
	for _, each := range p.Problems() {
		v.Problems = append(v.Problems, finding{each.Kind, each.Component, each.Message, each.ID, 0, each.Blocking})
	}
	return v, nil
}

// show writes the problems to standard error, and what they come to on standard output.
func (v verdict) show() error {
	var lines strings.Builder
	var blocking, lacking int64
	for _, each := range v.Problems {
		note := string(each.Kind)
		if each.Blocking {
			blocking++
		} else {
			note += ", not blocking"
		}
		// A name with a suggestion is most likely mistyped.
		if each.Kind != component.Invalid && !strings.Contains(each.Message, "; did you mean ") {
			lacking++
		}
		located := flow.Problem{File: v.File, Line: each.Line, Component: each.Component, Message: each.Message}
		fmt.Fprintf(&lines, "%s [%s]\n", console.Line(located.String()), note)
	}
	fmt.Fprint(os.Stderr, lines.String())

	count := console.Plural(int64(len(v.Problems)), "problem")
	if lacking > 0 {
		count += fmt.Sprintf(" (Runnel lacks something for %s)", console.Count(lacking))
	}
	result := "ok"
	switch {
	case !v.Loaded:
		result = "cannot be loaded"
	case blocking > 0:
		result = "will not run: " + count
	case len(v.Problems) > 0:
		result = "runs in part: " + count
	}
	return say(console.Line(v.File) + ": " + result + "\n")
}
