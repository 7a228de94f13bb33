package files

import (
	"errors"
	"strings"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

var (
	errLineBreak = errors.New(`its name has a line break, which "." in File Filter matches only after (?s)`)
	lineBreaks   = strings.NewReplacer("\n", "_", "\r", "_", "\u0085", "_", "\u2028", "_", "\u2029", "_")
)

// filter is the properties with which GetFile and ListFile choose files. The two
// list them in different orders, so each group has a method that declares it.
type filter struct {
	directory             *component.Property[string]
	recurse, ignoreHidden *component.Property[bool]
	name, path            *component.Property[*javaregex.Regexp]
	bounds                listing.Bounds
}

func (c *filter) declareDirectory(s *component.Spec) {
	c.directory = component.Prop(s, "Input Directory", existingDirectory,
		"The directory to look in.").Environment()
}

func (c *filter) declareRecurse(s *component.Spec) {
	c.recurse = component.Prop(s, "Recurse Subdirectories", component.Bool,
		"Whether to look in subdirectories too, at any depth.").Default("true")
}

func (c *filter) declarePatterns(s *component.Spec) {
	c.name = component.Prop(s, "File Filter", component.Regex, "A file's whole name must match this.").Default(`[^\.].*`)
	c.path = component.Prop(s, "Path Filter", component.Regex,
		"With subdirectories, the path from the input directory to a file's directory, such as `2024/03`, must match this.").Optional()
}

func (c *filter) declareHidden(s *component.Spec) {
	c.ignoreHidden = component.Prop(s, "Ignore Hidden Files", component.Bool,
		"Whether to pass over files whose names start with a dot.").Default("true")
}

func (c *filter) declareBounds(s *component.Spec) { c.bounds = listing.DeclareBounds(s) }

func (c *filter) root() string   { return c.directory.Get() }
func (c *filter) recurses() bool { return c.recurse.Get() }

func (c *filter) filtersPaths() bool { return c.recurse.Get() && c.path.IsSet() }

func (c *filter) acceptsName(name string) (bool, error) {
	if c.ignoreHidden.Get() && name[0] == '.' {
		return false, nil
	}
	if ok, err := c.name.Get().Matches(name); ok || err != nil {
		return ok, err
	}
	// Nobody who writes .* means to leave such a file behind.
	if plain := lineBreaks.Replace(name); plain != name {
		if ok, _ := c.name.Get().Matches(plain); ok {
			return false, errLineBreak
		}
	}
	return false, nil
}

func (c *filter) accepts(file *info) bool {
	return file.isRegular() && c.bounds.Admit(file.modified, file.size)
}
