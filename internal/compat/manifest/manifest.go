// Package manifest compares what a component declares with NiFi's runtime manifest.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"runnel.example/runnel/component"
)

// Manifest is NiFi's components, by full type name.
type Manifest map[string]*definition

type definition struct {
	Type, Artifact                     string
	PropertyDescriptors                properties
	SupportsDynamicProperties          bool
	SupportsSensitiveDynamicProperties bool
	DynamicProperties                  []struct{ ExpressionLanguageScope component.ExpressionScope }

	InputRequirement             component.Input
	SupportedRelationships       []struct{ Name string }
	SupportsDynamicRelationships bool
	Stateful                     struct{ Scopes []component.Scope }

	TriggerSerially, PrimaryNodeOnly, TriggerWhenAnyDestinationAvailable bool
	DefaultSchedulingPeriodBySchedulingStrategy                          map[string]string
}

type property struct {
	Name                    string
	DefaultValue            *string
	Required, Sensitive     bool
	AllowableValues         []struct{ Value string }
	ExpressionLanguageScope component.ExpressionScope
	TypeProvidedByValue     struct{ Type string }
	Dependencies            []struct {
		PropertyName    string
		DependentValues []string
	}
}

// properties is a JSON object whose order matters.
type properties []property

func (ps *properties) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	_, err := d.Token() // the opening brace
	for err == nil && d.More() {
		var p property
		if _, err = d.Token(); err == nil {
			err = d.Decode(&p)
		}
		*ps = append(*ps, p)
	}
	return err
}

// Parse reads what NiFi serves at /flow/runtime-manifest.
func Parse(data []byte) (Manifest, error) {
	var file struct {
		RuntimeManifest struct {
			Bundles []struct {
				ComponentManifest struct{ Processors, ControllerServices []*definition }
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("reading NiFi's manifest: %w", err)
	}
	m := Manifest{}
	for _, bundle := range file.RuntimeManifest.Bundles {
		for _, d := range slices.Concat(bundle.ComponentManifest.Processors, bundle.ComponentManifest.ControllerServices) {
			m[d.Type] = d
		}
	}
	if len(m) == 0 {
		return nil, errors.New("NiFi's manifest lists no component")
	}
	return m, nil
}
