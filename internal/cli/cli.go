// Package cli is the commands of the runnel binary. docs/commands.md is their manual.
package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported fails a command whose output has already said why.
var errReported = errors.New("already reported")

// usageError is wrong usage that a command found itself, past what cobra checks.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// advise adds what to do about an error, on a line of its own.
func advise(err error, advice string) error { return fmt.Errorf("%w\n%s", err, advice) }

// Run runs a command line and returns the exit status.
func Run(args []string, types []*component.Type) int {
	root := newRoot(plan.NewCatalog(types...))
	root.SetArgs(args)
	// Cobra's own errors have no type. They are the ones that come before a command starts.
	started := false
	for commands := root.Commands(); len(commands) > 0; {
		cmd := commands[0]
		commands = slices.Concat(commands[1:], cmd.Commands())
		if work := cmd.RunE; work != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return work(cmd, args)
			}
		}
	}
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		tell("%v", err)
	}
	if started && !errors.As(err, new(usageError)) {
		return exitFailure
	}
	fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	return exitUsage
}

func newRoot(catalog *plan.Catalog) *cobra.Command {
	root := &cobra.Command{
		Use:   "runnel",
		Short: "Run NiFi flows from one binary",
		Long: `Runnel runs NiFi flows from one binary.

A FLOW is a flow definition downloaded from NiFi, or Runnel's YAML.
The exit status is 0 for success, 1 for a failure and 2 for wrong usage.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return readVariables(cmd.Flags())
		},
	}
	root.SetVersionTemplate("runnel {{.Version}}\n")
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.AddCommand(
		runCommand(catalog), validateCommand(catalog), convertCommand(catalog), diffCommand(catalog),
		evalCommand(), componentsCommand(catalog), provenanceCommand(catalog), testCommand(catalog),
		queueCommand(), versionCommand(), serveCommand(catalog), resetPasswordCommand(), openAPICommand(),
	)
	root.AddCommand(remoteCommands(catalog)...)
	// Left to itself, this command answers a wrong shell with its help and status 0.
	root.InitDefaultCompletionCmd()
	completion, _, err := root.Find([]string{"completion"})
	must(err)
	completion.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
	return root
}

// tell writes a message to standard error.
func tell(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "runnel: "+console.Block(fmt.Sprintf(format, args...)))
}

// say writes a command's result to standard output.
func say(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

// sayData is say for a result that programs read too. It is exact, except on a terminal.
func sayData(text string) error {
	if isTerminal(os.Stdout) {
		text = console.Block(text)
	}
	return say(text)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// sayJSON is sayData for a value. It goes on one line, unless indent is set.
func sayJSON(value any, indent string) error {
	text, err := encodeJSON(value, indent)
	if err != nil {
		return err
	}
	return sayData(string(text))
}

func encodeJSON(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // the names of connections have arrows
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// needs checks that there is one argument for each name.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing: %s", names[len(args)], cmd.UseLine())
		case len(args) > len(names):
			return fmt.Errorf("%q is one argument too many: %s", args[len(names)], cmd.UseLine())
		}
		return nil
	}
}

func completeFlows(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
}
