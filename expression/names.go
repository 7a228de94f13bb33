package expression

import (
	"maps"
	"slices"
	"time"
)

// AttributeNames lists, in order, the attributes that a property value refers to by
// a name that is written out. Of a value that does not compile, it lists those before the mistake.
func AttributeNames(text string, parameters func(name string) (Parameter, bool)) []string {
	names := map[string]bool{}
	c := &compiler{
		Options: Options{Parameters: parameters, Location: time.UTC}, functions: catalog,
		named: func(name string) { names[name] = true },
	}
	_, _ = c.compile(text) // validation reports the mistake
	return slices.Sorted(maps.Keys(names))
}
