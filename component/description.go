package component

// Description is what a type declares, as plain data. Validation, forms, the
// REST description and the reference page are all made from it.
type Description struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Shape    Shape    `json:"shape"`
	Bundle   Bundle   `json:"bundle"`
	Formerly []string `json:"formerly"`
	Summary  string   `json:"summary"`
	// Details is Markdown for the reference page.
	Details string   `json:"details,omitempty"`
	Tags    []string `json:"tags,omitempty"`

	Properties    []*Descriptor   `json:"properties"`
	Dynamic       *Descriptor     `json:"dynamicProperty,omitempty"`
	Relationships []*Relationship `json:"relationships,omitempty"`
	Reads         []AttributeDoc  `json:"readsAttributes,omitempty"`
	Writes        []AttributeDoc  `json:"writesAttributes,omitempty"`
	State         *StateDoc       `json:"state,omitempty"`
	// Provides has the full names of NiFi's interfaces that a service stands for.
	Provides []string `json:"provides,omitempty"`
	// Verifies has the names of its verification steps.
	Verifies []string `json:"verifies,omitempty"`

	Input            Input  `json:"input,omitempty"`
	FreeOfEffects    bool   `json:"freeOfEffects,omitempty"`
	Serial           bool   `json:"serial,omitempty"`
	PrimaryNodeOnly  bool   `json:"primaryNodeOnly,omitempty"`
	TriggerWhenEmpty bool   `json:"triggerWhenEmpty,omitempty"`
	AnyDestination   bool   `json:"triggerWhenAnyDestinationHasRoom,omitempty"`
	DefaultSchedule  string `json:"defaultSchedule,omitempty"`
	// PerRun is how many FlowFiles one scheduled run takes; 0 is all that wait.
	PerRun int `json:"-"`
}

// Property returns the declared property of that name, or nil.
func (d *Description) Property(name string) *Descriptor {
	for _, p := range d.Properties {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Input says whether a processor takes incoming connections.
type Input string

// The input requirements, by NiFi's names.
const (
	InputRequired  Input = "INPUT_REQUIRED"
	InputAllowed   Input = "INPUT_ALLOWED"
	InputForbidden Input = "INPUT_FORBIDDEN"
)

// ExpressionScope says what Expression Language in a property may refer to.
type ExpressionScope string

// The scopes, by NiFi's names.
const (
	NoExpressions          ExpressionScope = "NONE"
	EnvironmentExpressions ExpressionScope = "ENVIRONMENT"
	FlowFileExpressions    ExpressionScope = "FLOWFILE_ATTRIBUTES"
)

// Descriptor describes one property, or all the dynamic ones.
type Descriptor struct {
	Name      string          `json:"name"`
	Doc       string          `json:"description"`
	Kind      string          `json:"kind"`
	Default   *string         `json:"default,omitempty"`
	Required  bool            `json:"required"`
	Sensitive bool            `json:"sensitive,omitempty"`
	Scope     ExpressionScope `json:"expressions"`
	Choices   []Choice        `json:"choices,omitempty"`
	// Service is the name of the API that the property's service must provide.
	Service   string       `json:"service,omitempty"`
	DependsOn []Dependency `json:"dependsOn,omitempty"`
	Formerly  []string     `json:"formerly,omitempty"`
	// Unsupported, if not empty, is why the property cannot be set.
	Unsupported string `json:"unsupported,omitempty"`
	// Routes marks dynamic properties that may add a relationship each.
	Routes bool `json:"routes,omitempty"`
	// MayBeSensitive marks dynamic properties that a user may make sensitive.
	MayBeSensitive bool `json:"mayBeSensitive,omitempty"`
}

// Choice is one allowed value.
type Choice struct {
	Value string `json:"value"`
	// Label is what a form shows, where the value would not do.
	Label string `json:"label,omitempty"`
	Doc   string `json:"description,omitempty"`
}

// Dependency makes a property count only while another has one of some values,
// or, with no values, while the other is set.
type Dependency struct {
	Property string   `json:"property"`
	Values   []string `json:"values,omitempty"`
}

// AttributeDoc describes an attribute that a processor reads or writes.
type AttributeDoc struct {
	Name string `json:"name"`
	Doc  string `json:"description"`
}

// StateDoc describes what a component remembers between runs.
type StateDoc struct {
	Scopes []Scope `json:"scopes"`
	Doc    string  `json:"description"`
}
