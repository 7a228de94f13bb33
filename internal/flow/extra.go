package flow

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Extra holds the fields of NiFi's JSON that the model has no place for, so that saving a flow
// gives them back. A key is the field's name, or a path such as "bundle/checksum" (with ~0 for ~
// and ~1 for / inside a name). A value is compact JSON.
type Extra map[string]string

// With sets a field, making the map if need be. Like append, it is for whoever is building e.
func (e Extra) With(name, value string) Extra {
	if e == nil {
		e = Extra{}
	}
	e[name] = value
	return e
}

// maxExtraDepth bounds an unknown field, whose indented form grows with the square of its depth.
const maxExtraDepth = 32

// ExtraValue returns the text that Extra holds for a value decoded by encoding/json.
func ExtraValue(value any) (string, error) {
	if nestsDeeper(value, maxExtraDepth) {
		return "", fmt.Errorf("it is nested more than %d deep", maxExtraDepth)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

func nestsDeeper(value any, limit int) bool {
	items, _ := value.([]any)
	if fields, ok := value.(map[string]any); ok {
		items = slices.Collect(maps.Values(fields))
	}
	return limit < 0 || slices.ContainsFunc(items, func(item any) bool { return nestsDeeper(item, limit-1) })
}

// carried lists the fields that NiFi writes and that do not bear on how a flow runs here.
var carried = []string{
	"bucket", "flow", "snapshotMetadata", "latest", "flowEncodingVersion", "parameterProviders",
	"versionedFlowCoordinates", "externalControllerServiceReferences", "controllerServiceApis",
	"resourceDefinition", "listenPortDefinition", "referencedAssets", "componentState",
	"groupIdentifier",
}

// Unknown returns, sorted, the fields that NiFi does not write and that hold something other than
// null, false, zero or nothing. They may ask for behaviour that Runnel lacks.
func (e Extra) Unknown() []string {
	var names []string
	for name, value := range e {
		empty := slices.Contains([]string{"null", "false", "0", "0.0", `""`, "[]", "{}"}, value)
		if !empty && !slices.Contains(carried, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// UnknownFields is Extra.Unknown for a component, with its descriptors and parameters.
func UnknownFields(c Component) []string {
	names := c.Info().Extra.Unknown()
	add := func(e Extra, path ...string) {
		for _, name := range e.Unknown() {
			names = append(names, strings.Join(append(path, name), "/"))
		}
	}
	switch c := c.(type) {
	case Configurable:
		for property, d := range c.Config().Descriptors {
			add(d.Extra, "propertyDescriptors", property)
		}
	case *ParameterContext:
		for _, p := range c.Parameters {
			add(p.Extra, "parameters", p.Name)
		}
	}
	slices.Sort(names)
	return names
}
