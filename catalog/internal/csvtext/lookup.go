package csvtext

import (
	"slices"

	"runnel.example/runnel/component"
)

// DeclareLookupFormat is [DeclareFormat] for lookup tables, which have two more names for RFC 4180.
func DeclareLookupFormat(s *component.Spec) *Properties {
	const usual, old = "default", "RFC4180"
	choices := component.Choices(append(slices.Clip(formatChoices),
		component.Choice{Value: usual, Label: "Default Format", Doc: "The same as RFC 4180."},
		component.Choice{Value: old, Doc: "An older name for RFC 4180."})...)
	kind := component.Convert(choices, func(format string) (string, error) {
		if format == usual || format == old {
			return RFC4180, nil
		}
		return format, nil
	})
	p := &Properties{spec: s, Format: component.Prop(s, "CSV Format", kind, "The way the CSV is spelled.").Default(usual)}
	s.Validate(p.validate)
	return p
}
