package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

const configFlag = "config"

// readConfig gives the flags that still have no value those of a YAML file, if one is named.
func readConfig(path string, flags *pflag.FlagSet) error {
	if path == "" {
		return nil
	}
	text, err := readSmallText(path)
	if err != nil {
		return err
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for {
		var more yaml.Node
		if err := decoder.Decode(&more); errors.Is(err, io.EOF) {
			break
		} else if err != nil || !isNull(more.Content[0]) {
			return fmt.Errorf("%s: the settings must be one YAML document", path)
		}
	}
	settings := document.Content[0]
	if settings.Kind != yaml.MappingNode && !isNull(settings) {
		return fmt.Errorf("%s:%d: the settings must be lines such as \"listen: 127.0.0.1:8080\"", path, settings.Line)
	}
	var known, seen []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && flag.Name != configFlag && flag.Name != "help" {
			known = append(known, flag.Name)
		}
	})
	for pair := range slices.Chunk(settings.Content, 2) {
		key := pair[0].Value
		var failure error
		switch {
		case !slices.Contains(known, key):
			failure = fmt.Errorf("there is no setting %q%s", key, flow.Hint(key, known))
		case slices.Contains(seen, key):
			failure = fmt.Errorf("%s is set twice", key)
		default:
			failure = setFromConfig(flags.Lookup(key), pair[1], filepath.Dir(path))
		}
		if seen = append(seen, key); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s:%d: %w", path, pair[0].Line, failure))
		}
	}
	return err
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

// setFromConfig takes a relative path from the file's folder, so the file means the same wherever the server starts.
func setFromConfig(flag *pflag.Flag, value *yaml.Node, folder string) error {
	_, repeats := flag.Value.(pflag.SliceValue)
	_, isNetworks := flag.Value.(*networks)
	_, isFile := flag.Annotations[cobra.BashCompFilenameExt]
	_, isDir := flag.Annotations[cobra.BashCompSubdirsInDir]
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode && (repeats || isNetworks) {
		items = value.Content
	}
	for _, item := range items {
		var text string
		if item.Decode(&text) != nil {
			return fmt.Errorf("%s takes a plain value, as its flag does", flag.Name)
		}
		if text == "" {
			return fmt.Errorf("%s has no value; leave it out to get the default", flag.Name)
		}
		if (isFile || isDir) && !filepath.IsAbs(text) {
			if strings.HasPrefix(text, "~") {
				return fmt.Errorf("%s: only a shell knows what ~ means; write the path out", flag.Name)
			}
			text = filepath.Join(folder, text)
		}
		if flag.Changed {
			continue
		}
		if err := flag.Value.Set(text); err != nil {
			if flag.Value.Type() == "bool" {
				err = errors.New("it must be true or false")
			}
			return fmt.Errorf("%s: %w", flag.Name, err)
		}
	}
	return nil
}
