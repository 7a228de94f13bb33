package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// paramTool is one `runnel param`.
type paramTool struct {
	context                string
	asJSON, add, sensitive bool
	fromStdin              bool
	fromFile, fromVariable string

	contexts []*wire.ParameterContextEntity
}

// serverParameter is what `param --json` prints. Scripts rely on its names.
type serverParameter struct {
	Context   string `json:"context"`
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive"`
	IsSet     bool   `json:"set"`
	// Value is null if it is unset or sensitive.
	Value       *string `json:"value"`
	Description string  `json:"description,omitempty"`

	in *wire.ParameterContextEntity
}

func paramCommand() *cobra.Command {
	t := &paramTool{}
	cmd := t.command("param", "List, get or set a server's parameters", needs(), t.list)
	cmd.Long = `Param works on the parameters of a server. Alone, it is "param list". If several
contexts have a parameter of one name, --context says which is meant.`
	cmd.Example = `  runnel param get db.host
  runnel param set db.host db2.example.com
  runnel param set db.password --stdin < /run/secrets/db`
	set := t.command("set NAME [VALUE]", "Set a parameter, and restart what reads it", cobra.RangeArgs(1, 2), t.set)
	set.Long = `Set changes a parameter while the flow runs, and waits until what reads it runs again.

A sensitive value cannot be an argument, since other users can see those. It is asked
for, or comes from --stdin, --file or --env. One line break at the end of --stdin or
--file is dropped.`
	flags := set.Flags()
	flags.BoolVar(&t.fromStdin, "stdin", false, "read the value from standard input")
	flags.StringVar(&t.fromFile, "file", "", "read the value from a `FILE`")
	flags.StringVar(&t.fromVariable, "env", "", "take the value of an environment `VARIABLE`")
	flags.BoolVar(&t.add, "add", false, "add the parameter if it is missing")
	flags.BoolVar(&t.sensitive, "sensitive", false, "the parameter is, or is added as, a sensitive one")
	set.MarkFlagsMutuallyExclusive("stdin", "file", "env")
	must(set.MarkFlagFilename("file"))
	cmd.AddCommand(t.command("list", "List the parameters", needs(), t.list), t.command("get NAME", "Print a parameter's value", needs("NAME"), t.get), set)
	return cmd
}

func (t *paramTool) command(use, short string, args cobra.PositionalArgs, work func(context.Context, *client.Client, []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args}
	cmd.Flags().StringVar(&t.context, "context", "", "only the parameter context with this id or `NAME`")
	jsonFlag(cmd, &t.asJSON)
	return onServer(cmd, func(ctx context.Context, c *client.Client, args []string) error {
		all, err := c.ParameterContexts(ctx)
		if err != nil {
			return err
		}
		for _, e := range all {
			if t.context == "" || t.context == e.ID || t.context == *e.Component.Name {
				t.contexts = append(t.contexts, e)
			}
		}
		if t.context != "" && t.contexts == nil {
			return fmt.Errorf("there is no parameter context %q%s", t.context, flow.Hint(t.context, contextNames(all)))
		}
		return work(ctx, c, args)
	})
}

func contextNames(contexts []*wire.ParameterContextEntity) (names []string) {
	for _, e := range contexts {
		names = append(names, *e.Component.Name)
	}
	return names
}

func (t *paramTool) parameters() (all []serverParameter) {
	for _, in := range t.contexts {
		for _, e := range in.Component.Parameters {
			if p := e.Parameter; p != nil {
				found := serverParameter{Context: *in.Component.Name, Name: p.Name, IsSet: p.Value != nil, Description: *cmp.Or(p.Description, new("")), in: in}
				if found.Sensitive = p.Sensitive != nil && *p.Sensitive; !found.Sensitive {
					found.Value = p.Value
				}
				all = append(all, found)
			}
		}
	}
	slices.SortFunc(all, func(a, b serverParameter) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// find returns a new parameter, if there is none and --add is given.
func (t *paramTool) find(name string) (found serverParameter, err error) {
	var names []string
	var holders []*wire.ParameterContextEntity
	for _, p := range t.parameters() {
		if names = append(names, p.Name); p.Name == name {
			found, holders = p, append(holders, p.in)
		}
	}
	switch {
	case len(holders) == 1:
		return found, nil
	case len(holders) > 1:
		return found, fmt.Errorf("several contexts have the parameter %q; give --context with one of %q", name, contextNames(holders))
	case !t.add:
		return found, advise(fmt.Errorf("there is no parameter %q%s", name, flow.Hint(name, names)), "'runnel param set --add' adds one.")
	case len(t.contexts) == 0:
		return found, fmt.Errorf("the server has no parameter context to add %q to; apply a flow that has parameters", name)
	case len(t.contexts) > 1:
		return found, usagef("give --context with one of %q", contextNames(t.contexts))
	}
	return serverParameter{Context: *t.contexts[0].Component.Name, Name: name, Sensitive: t.sensitive, in: t.contexts[0]}, nil
}

func (t *paramTool) list(_ context.Context, c *client.Client, _ []string) error {
	all := t.parameters()
	if t.asJSON {
		return sayJSON(wire.OrEmpty(all), "  ")
	}
	if all == nil {
		tell("%s has no parameters", c.URL)
		return nil
	}
	table := console.NewTable("CONTEXT", "PARAMETER", "VALUE")
	for _, p := range all {
		value := "(not set)"
		if p.IsSet {
			value = *cmp.Or(p.Value, new(secret.Mask))
		}
		table.Add(p.Context, p.Name, value)
	}
	return say(table.String())
}

func (t *paramTool) get(_ context.Context, _ *client.Client, args []string) error {
	switch p, err := t.find(args[0]); {
	case err != nil:
		return err
	case t.asJSON:
		return sayJSON(p, "  ")
	case p.Sensitive:
		return fmt.Errorf("the parameter %q is sensitive, so the server never gives its value", p.Name)
	case p.Value == nil:
		return fmt.Errorf("the parameter %q has no value", p.Name)
	default:
		return sayData(*p.Value + "\n")
	}
}

func (t *paramTool) set(ctx context.Context, c *client.Client, args []string) error {
	if strings.Contains(args[0], "=") { // it is not repeated, since it may hold a secret
		return usagef("give the NAME and the VALUE apart, with no = between them")
	}
	p, err := t.find(args[0])
	if err != nil {
		return err
	}
	if t.sensitive && !p.Sensitive {
		return fmt.Errorf("the parameter %q is not sensitive, so its value would be stored and shown as it is", p.Name)
	}
	value, err := t.value(ctx, p, args[1:])
	if err != nil {
		return err
	}
	if p.Sensitive && (value == "" || value == secret.Mask) {
		return fmt.Errorf("the value for %q is empty, or only the mask that stands for a secret", p.Name)
	}
	readers, err := c.SetParameter(ctx, p.in, wire.Parameter{Name: p.Name, Sensitive: &p.Sensitive, Value: &value})
	if err != nil {
		return err
	}
	for _, reader := range readers {
		if c := reader.Component; c != nil && len(c.ValidationErrors) > 0 {
			tell("%q is not valid: %s", c.Name, strings.Join(c.ValidationErrors, "; "))
		}
	}
	if p.IsSet = true; !p.Sensitive {
		p.Value = &value
	}
	if t.asJSON {
		return sayJSON(p, "  ")
	}
	return say(fmt.Sprintf("Set %q in the context %q, which affected %s.\n", p.Name, p.Context, console.Plural(int64(len(readers)), "component")))
}

func (t *paramTool) value(ctx context.Context, p serverParameter, given []string) (text string, err error) {
	switch elsewhere := t.fromStdin || t.fromFile != "" || t.fromVariable != ""; {
	case len(given) > 0 && elsewhere:
		return "", usagef("give a VALUE, or one of --stdin, --file and --env, not both")
	case len(given) > 0 && p.Sensitive:
		return "", usagef("the parameter %q is sensitive, and other users can see a command line; use --stdin, --file or --env", p.Name)
	case len(given) > 0:
		return given[0], nil
	case t.fromVariable != "":
		if text, set := os.LookupEnv(t.fromVariable); set {
			return text, nil
		}
		// What was given is not repeated: with a stray $, it is the secret itself.
		return "", usagef("--env takes the name of a variable that is set")
	case t.fromFile != "":
		text, err = readSmallText(t.fromFile)
	case p.Sensitive && isTerminal(os.Stdin):
		return ask(ctx, fmt.Sprintf("Value of %q: ", p.Name), true)
	case t.fromStdin:
		text, err = readText(os.Stdin, "standard input")
	default:
		return "", usagef("the value is missing: give a VALUE, --stdin, --file or --env")
	}
	if line, cut := strings.CutSuffix(text, "\n"); cut {
		text = strings.TrimSuffix(line, "\r")
	}
	return text, err
}
