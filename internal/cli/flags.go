package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/cli/console"
)

const variableAnnotation = "variable"

// variableName is the environment variable for a name: RUNNEL_LOG_LEVEL for log-level.
func variableName(name string) string {
	return "RUNNEL_" + strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(name))
}

// withVariables lets the environment set some flags.
func withVariables(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := flags.Lookup(name)
		flag.Usage += " [$" + variableName(name) + "]"
		must(flags.SetAnnotation(name, variableAnnotation, []string{variableName(name)}))
	}
}

// readVariables gives the flags that were left out their values from the environment.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableAnnotation] {
			text := os.Getenv(variable)
			if text == "" || flag.Changed {
				continue
			}
			values := []string{text}
			if _, repeats := flag.Value.(pflag.SliceValue); repeats {
				values = filepath.SplitList(text)
			}
			for _, value := range values {
				if failure := flags.Set(flag.Name, value); failure != nil {
					err = errors.Join(err, fmt.Errorf("%s: %w", variable, failure))
				}
			}
		}
	})
	return err
}

// must is for calls that fail only if a flag's name is misspelled here.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// choiceFlag adds a flag that takes one of some words, in any case. It starts as *value.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().Var(choice{value, choices}, name, usage)
	must(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }

func (c choice) Set(text string) error {
	i := slices.IndexFunc(c.choices, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		return fmt.Errorf("it must be one of %s", strings.Join(c.choices, ", "))
	}
	*c.value = c.choices[i]
	return nil
}

// parseDuration reads both Go's "1h30m" and a flow's "90 min".
func parseDuration(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	return component.ParseDuration(text)
}

var errNotPositive = errors.New("it must be more than zero")

// duration is a flag's positive length of time. Zero means that it was left out.
type duration time.Duration

func (*duration) Type() string { return "DURATION" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := parseDuration(text)
	if err == nil && parsed <= 0 {
		return errNotPositive
	}
	*d = duration(parsed)
	return err
}

// dataSize is a flag's positive number of bytes. Zero means that it was left out.
type dataSize int64

func (*dataSize) Type() string { return "SIZE" }

func (s *dataSize) String() string {
	if *s == 0 {
		return ""
	}
	return console.Bytes(int64(*s))
}

func (s *dataSize) Set(text string) error {
	parsed, err := component.ParseDataSize(text)
	if err == nil && parsed <= 0 {
		return errNotPositive
	}
	*s = dataSize(parsed)
	return err
}

// pairs reads the values of a repeated NAME=VALUE flag. Its error repeats none of
// them, since one may be a secret.
func pairs(flag string, values []string) (map[string]string, error) {
	all := map[string]string{}
	for _, pair := range values {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, usagef("--%s takes NAME=VALUE", flag)
		}
		all[name] = value
	}
	return all, nil
}
