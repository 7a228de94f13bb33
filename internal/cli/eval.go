package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
)

func evalCommand() *cobra.Command {
	var given parameterFlags
	var attributes []string
	cmd := &cobra.Command{
		Use:   "eval EXPRESSION",
		Short: "Evaluate Expression Language",
		Long:  "Eval prints what a property value evaluates to. Use single quotes, so that the shell leaves ${...} alone.",
		Example: `  runnel eval '${filename:substringBeforeLast("."):toUpper()}' --attr filename=orders.csv
  runnel eval '#{out}/${now():format("yyyy/MM")}' --param out=/srv`,
		Args: needs("EXPRESSION"),
		RunE: func(_ *cobra.Command, args []string) error {
			attrs, err := pairs("attr", attributes)
			if err != nil {
				return err
			}
			values, err := given.read()
			if err != nil {
				return err
			}
			expr, err := expression.Compile(args[0], expression.Options{Parameters: values.lookup, Environment: plan.Environment})
			if err != nil {
				return pointAt(args[0], err)
			}
			result, err := expr.Eval(expression.Map(attrs))
			if err != nil {
				return pointAt(args[0], err)
			}
			return sayData(result + "\n")
		},
	}
	cmd.Flags().StringArrayVar(&attributes, "attr", nil, "set an attribute, as `NAME=VALUE`; repeatable")
	given.declare(cmd)
	return cmd
}

func (p parameters) lookup(name string) (expression.Parameter, bool) {
	value, ok := p.named[name]
	if !ok {
		value, ok = p.variables[parameterVariable(name)]
	}
	return expression.Parameter{Value: value}, ok
}

// pointAt adds the line at fault to an expression's error, with a mark under the column.
func pointAt(text string, err error) error {
	var line, column int
	if syntax, ok := errors.AsType[*expression.SyntaxError](err); ok {
		line, column = syntax.Line, syntax.Column
	} else if failure, ok := errors.AsType[*expression.EvalError](err); ok {
		line, column = failure.Line, failure.Column
	}
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) || column < 1 {
		return err
	}
	const around = 60
	runes := []rune(lines[line-1])
	at := min(column-1, len(runes))
	before, after := console.Line(string(runes[max(at-around, 0):at])), console.Line(string(runes[at:min(at+around, len(runes))]))
	return fmt.Errorf("%w\n  %s%s\n  %*s", err, before, after, console.Width(before)+1, "^")
}
