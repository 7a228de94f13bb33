package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/internal/flow"
)

const (
	parameterPrefix   = "RUNNEL_PARAM_"
	maxParameterBytes = 16 << 20
)

// parameterFlags are the ways to give parameters on a command line.
type parameterFlags struct{ pairs, files []string }

func (f *parameterFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.pairs, "param", nil, "set a parameter, as `NAME=VALUE`; repeatable [$"+parameterPrefix+"NAME]")
	cmd.Flags().StringArrayVar(&f.files, "param-file", nil, "set parameters from a `FILE` of NAME=VALUE lines; repeatable")
	must(cmd.RegisterFlagCompletionFunc("param-file", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)))
}

// parameters are values for a flow's parameters.
type parameters struct {
	// named is by the parameter's name, and wins over variables, which is by the variable's.
	named, variables map[string]string
	// lines is the FILE:LINE of each name that came from a file. Messages give that and
	// not the name, which may be a stray piece of a secret.
	lines map[string]string
}

func (f *parameterFlags) read() (parameters, error) {
	p := parameters{named: map[string]string{}, variables: map[string]string{}, lines: map[string]string{}}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, parameterPrefix) {
			p.variables[name] = value
		}
	}
	for _, path := range f.files {
		if err := p.readFile(path); err != nil {
			return p, err
		}
	}
	given, err := pairs("param", f.pairs)
	maps.Copy(p.named, given)
	return p, err
}

func (p parameters) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoded := transform.NewReader(file, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	data, err := io.ReadAll(io.LimitReader(decoded, maxParameterBytes+1))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(data) > maxParameterBytes {
		return fmt.Errorf("%s: a parameter file may be at most %d MB", path, maxParameterBytes>>20)
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if name == "" && !found || strings.HasPrefix(name, "#") {
			continue
		}
		if name == "" || !found {
			return fmt.Errorf("%s:%d: the line is not NAME=VALUE", path, i+1)
		}
		p.lines[name] = fmt.Sprintf("%s:%d", path, i+1)
		if p.named[name], found = unquote(strings.TrimSpace(value)); !found {
			return fmt.Errorf("%s:%d: the # in the value may start a comment; quote the value, and put comments on their own lines", path, i+1)
		}
	}
	return nil
}

// unquote removes a pair of quotes. ok is false for a value that may end in a comment.
func unquote(value string) (_ string, ok bool) {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last], true
	}
	return value, !strings.Contains(value, " #") && !strings.Contains(value, "\t#")
}

// apply sets the parameters of a flow. It also returns the variables that name
// none: they are no error, since several flows may share an environment.
func (p parameters) apply(doc *flow.Document) (_ *flow.Document, unused []string, err error) {
	s, err := p.set(doc)
	return s.doc, s.unused, err
}

// parameterized is a flow with some values set, which are by the parameter's name.
type parameterized struct {
	doc    *flow.Document
	values map[string]string
	unused []string
}

func (p parameters) set(doc *flow.Document) (none parameterized, err error) {
	values, takenBy := maps.Clone(p.named), map[string]string{}
	var known []string
	for context := range flow.All[*flow.ParameterContext](doc) {
		for _, parameter := range context.Parameters {
			known = append(known, parameter.Name)
			variable := parameterVariable(parameter.Name)
			value, set := p.variables[variable]
			if !set {
				continue
			}
			if other, taken := takenBy[variable]; taken && other != parameter.Name {
				return none, usagef("%s could mean the parameter %q or %q; use --param-file", variable, other, parameter.Name)
			}
			takenBy[variable] = parameter.Name
			if _, named := p.named[parameter.Name]; !named {
				values[parameter.Name] = value
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if line := p.lines[name]; line != "" && !slices.Contains(known, name) {
			return none, usagef("%s: the flow has no parameter of the name on this line%s", line, flow.Hint(name, known))
		}
		if doc, err = doc.WithParameter(name, values[name]); err != nil {
			return none, usageError{err}
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(p.variables)), func(variable string) bool { return takenBy[variable] != "" })
	return parameterized{doc, values, unused}, nil
}

func parameterVariable(name string) string { return variableName("param_" + name) }
