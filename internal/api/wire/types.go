package wire

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// ProcessorTypesEntity lists types of processor.
type ProcessorTypesEntity struct {
	ProcessorTypes []DocumentedType `json:"processorTypes"`
}

// ControllerServiceTypesEntity lists types of controller service.
type ControllerServiceTypesEntity struct {
	ControllerServiceTypes []DocumentedType `json:"controllerServiceTypes"`
}

// DocumentedType is a type as a list shows it.
type DocumentedType struct {
	Type                  string                 `json:"type"`
	Bundle                *Bundle                `json:"bundle,omitempty"`
	ControllerServiceAPIs []ControllerServiceAPI `json:"controllerServiceApis,omitempty"`
	Description           string                 `json:"description,omitempty"`
	Restricted            bool                   `json:"restricted"`
	Tags                  []string               `json:"tags,omitzero"`
}

// AdditionalDetailsEntity is the part of a type's documentation that is prose, in Markdown.
type AdditionalDetailsEntity struct {
	AdditionalDetails string `json:"additionalDetails"`
}

// DefinedType names a type or a service API, with its bundle.
type DefinedType struct {
	Bundle
	Type string `json:"type"`
}

// BuildInfo says what build something comes from.
type BuildInfo struct {
	Version string `json:"version,omitempty"`
}

// ControllerServiceDefinition is all that a type of service declares.
type ControllerServiceDefinition struct {
	DefinedType
	TypeDescription                    string                      `json:"typeDescription"`
	BuildInfo                          BuildInfo                   `json:"buildInfo"`
	ProvidedAPIImplementations         []DefinedType               `json:"providedApiImplementations,omitempty"`
	Tags                               []string                    `json:"tags,omitempty"`
	Stateful                           *StateDefinition            `json:"stateful,omitempty"`
	AdditionalDetails                  bool                        `json:"additionalDetails"`
	PropertyDescriptors                PropertyDefinitions         `json:"propertyDescriptors,omitempty"`
	SupportsDynamicProperties          bool                        `json:"supportsDynamicProperties"`
	SupportsSensitiveDynamicProperties bool                        `json:"supportsSensitiveDynamicProperties"`
	DynamicProperties                  []DynamicPropertyDefinition `json:"dynamicProperties,omitempty"`
}

// ProcessorDefinition is all that a type of processor declares.
type ProcessorDefinition struct {
	ControllerServiceDefinition
	InputRequirement                            string            `json:"inputRequirement"`
	SupportedRelationships                      []DocumentedName  `json:"supportedRelationships"`
	SupportsDynamicRelationships                bool              `json:"supportsDynamicRelationships"`
	DynamicRelationship                         *DocumentedName   `json:"dynamicRelationship,omitempty"`
	TriggerSerially                             bool              `json:"triggerSerially"`
	TriggerWhenEmpty                            bool              `json:"triggerWhenEmpty"`
	TriggerWhenAnyDestinationAvailable          bool              `json:"triggerWhenAnyDestinationAvailable"`
	SupportsBatching                            bool              `json:"supportsBatching"`
	PrimaryNodeOnly                             bool              `json:"primaryNodeOnly"`
	SideEffectFree                              bool              `json:"sideEffectFree"`
	SupportedSchedulingStrategies               []string          `json:"supportedSchedulingStrategies"`
	DefaultSchedulingStrategy                   string            `json:"defaultSchedulingStrategy"`
	DefaultConcurrentTasksBySchedulingStrategy  map[string]int    `json:"defaultConcurrentTasksBySchedulingStrategy"`
	DefaultSchedulingPeriodBySchedulingStrategy map[string]string `json:"defaultSchedulingPeriodBySchedulingStrategy"`
	DefaultPenaltyDuration                      string            `json:"defaultPenaltyDuration"`
	DefaultYieldDuration                        string            `json:"defaultYieldDuration"`
	DefaultBulletinLevel                        string            `json:"defaultBulletinLevel"`
	ReadsAttributes                             []DocumentedName  `json:"readsAttributes,omitempty"`
	WritesAttributes                            []DocumentedName  `json:"writesAttributes,omitempty"`
	// UseCases and MultiProcessorUseCases are always empty: examples are in the additional details.
	UseCases               []DocumentedName `json:"useCases"`
	MultiProcessorUseCases []DocumentedName `json:"multiProcessorUseCases"`
}

// DocumentedName is a relationship or an attribute of a type.
type DocumentedName struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// StateDefinition says what a type remembers.
type StateDefinition struct {
	Description string   `json:"description"`
	Scopes      []string `json:"scopes"`
}

// PropertyDefinitions is a type's properties by name, in the order in which a form should show them.
type PropertyDefinitions map[string]PropertyDefinition

// MarshalJSON keeps that order.
func (ps PropertyDefinitions) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, p := range slices.SortedFunc(maps.Values(ps), func(a, b PropertyDefinition) int { return cmp.Compare(a.Place, b.Place) }) {
		member, err := json.Marshal(map[string]PropertyDefinition{p.Name: p})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, member[1:len(member)-1]...)
	}
	return append(out, '}'), nil
}

// PropertyDefinition is one declared property of a type.
type PropertyDefinition struct {
	Place                              int                    `json:"-"`
	Name                               string                 `json:"name"`
	DisplayName                        string                 `json:"displayName"`
	Description                        string                 `json:"description"`
	AllowableValues                    []AllowableValue       `json:"allowableValues,omitempty"`
	DefaultValue                       *string                `json:"defaultValue,omitempty"`
	Required                           bool                   `json:"required"`
	Sensitive                          bool                   `json:"sensitive"`
	ExpressionLanguageScope            string                 `json:"expressionLanguageScope"`
	ExpressionLanguageScopeDescription string                 `json:"expressionLanguageScopeDescription"`
	TypeProvidedByValue                *DefinedType           `json:"typeProvidedByValue,omitempty"`
	Dynamic                            bool                   `json:"dynamic"`
	Dependencies                       []DependencyDefinition `json:"dependencies,omitempty"`
}

// DependencyDefinition is a dependency as a type's definition has it.
type DependencyDefinition struct {
	PropertyDependency
	PropertyDisplayName string `json:"propertyDisplayName"`
}

// DynamicPropertyDefinition says what the name and the value of a dynamic property stand for.
type DynamicPropertyDefinition struct {
	Name                    string `json:"name"`
	Value                   string `json:"value"`
	Description             string `json:"description"`
	ExpressionLanguageScope string `json:"expressionLanguageScope"`
}

// RuntimeManifestEntity wraps the manifest.
type RuntimeManifestEntity struct {
	RuntimeManifest RuntimeManifest `json:"runtimeManifest"`
}

// RuntimeManifest is the definitions of all types, by bundle.
type RuntimeManifest struct {
	Identifier         string             `json:"identifier"`
	AgentType          string             `json:"agentType"`
	Version            string             `json:"version"`
	BuildInfo          BuildInfo          `json:"buildInfo"`
	Bundles            []BundleManifest   `json:"bundles"`
	SchedulingDefaults SchedulingDefaults `json:"schedulingDefaults"`
}

// BundleManifest is one bundle with its types.
type BundleManifest struct {
	Bundle
	ComponentManifest ComponentManifest `json:"componentManifest"`
}

// ComponentManifest is the types of a bundle. Runnel has only the first two kinds.
type ComponentManifest struct {
	ControllerServices  []ControllerServiceDefinition `json:"controllerServices"`
	Processors          []ProcessorDefinition         `json:"processors"`
	ReportingTasks      []DefinedType                 `json:"reportingTasks"`
	ParameterProviders  []DefinedType                 `json:"parameterProviders"`
	FlowRegistryClients []DefinedType                 `json:"flowRegistryClients"`
	FlowAnalysisRules   []DefinedType                 `json:"flowAnalysisRules"`
	Connectors          []DefinedType                 `json:"connectors"`
}

// SchedulingDefaults are those of a processor whose type has none of its own.
type SchedulingDefaults struct {
	DefaultSchedulingStrategy                    string            `json:"defaultSchedulingStrategy"`
	DefaultSchedulingPeriodMillis                int64             `json:"defaultSchedulingPeriodMillis"`
	PenalizationPeriodMillis                     int64             `json:"penalizationPeriodMillis"`
	YieldDurationMillis                          int64             `json:"yieldDurationMillis"`
	DefaultRunDurationNanos                      int64             `json:"defaultRunDurationNanos"`
	DefaultMaxConcurrentTasks                    string            `json:"defaultMaxConcurrentTasks"`
	DefaultConcurrentTasksBySchedulingStrategy   map[string]int    `json:"defaultConcurrentTasksBySchedulingStrategy"`
	DefaultSchedulingPeriodsBySchedulingStrategy map[string]string `json:"defaultSchedulingPeriodsBySchedulingStrategy"`
}
