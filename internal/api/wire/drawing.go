package wire

// Drawing is what the canvas draws of one group. It has no figures, which the event
// stream brings, and so changes only with the flow.
type Drawing struct {
	ID string `json:"id"`
	// Trail leads from the root down to this group.
	Trail            []FlowBreadcrumb                 `json:"trail"`
	ParameterContext *ParameterContextReferenceEntity `json:"parameterContext,omitempty"`
	ReadOnly         bool                             `json:"readOnly,omitempty"`
	// Stateless means that its members start and stop only with a stateless group.
	Stateless bool    `json:"stateless,omitempty"`
	Shapes    []Shape `json:"shapes"`
	Links     []Link  `json:"links"`
}

// Drawn is what shapes and links share.
type Drawn struct {
	ID      string `json:"id"`
	Version int64  `json:"version"`
	Name    string `json:"name,omitempty"`
	ZIndex  int64  `json:"zIndex,omitempty"`
	// Hidden means that the caller may not read it, and gets only where it is.
	Hidden   bool `json:"hidden,omitempty"`
	ReadOnly bool `json:"readOnly,omitempty"`
}

// Shape is a processor, a port, a funnel, a label, a group or a remote group.
type Shape struct {
	Drawn
	Kind string `json:"kind"`
	// Position is absent if nobody has placed it.
	Position *Position         `json:"position,omitempty"`
	Comments string            `json:"comments,omitempty"`
	Style    map[string]string `json:"style,omitempty"`
	// State is the saved one: ENABLED, DISABLED or RUNNING.
	State    string   `json:"state,omitempty"`
	Problems []string `json:"problems,omitempty"`

	// Type is a processor's full type, or a remote group's URL. Missing means that Runnel lacks the type.
	Type          string   `json:"type,omitempty"`
	Missing       bool     `json:"missing,omitempty"`
	TakesNoInput  bool     `json:"takesNoInput,omitempty"`
	Relationships []string `json:"relationships,omitempty"`

	// Public means that a port is open to Site-to-Site, which makes it taller.
	Public bool `json:"public,omitempty"`

	// Stateless means that a group runs as one.
	Stateless bool `json:"stateless,omitempty"`

	// Size and Text are a label's.
	Size *Dimensions `json:"size,omitempty"`
	Text string      `json:"text,omitempty"`

	// Inputs and Outputs are the ports of a group or a remote group.
	Inputs  []LinkEnd `json:"inputs,omitempty"`
	Outputs []LinkEnd `json:"outputs,omitempty"`
}

// Link is a connection.
type Link struct {
	Drawn
	Source      LinkEnd    `json:"source"`
	Destination LinkEnd    `json:"destination"`
	Bends       []Position `json:"bends,omitempty"`
	LabelIndex  int        `json:"labelIndex,omitempty"`

	Relationships []string `json:"relationships,omitempty"`
	// Retried means that the source retries one of its relationships.
	Retried           bool   `json:"retried,omitempty"`
	BackPressureCount int64  `json:"backPressureCount,omitempty"`
	BackPressureSize  string `json:"backPressureSize,omitempty"`
	Expiration        string `json:"expiration,omitempty"`
}

// LinkEnd is a component that a connection can end at.
type LinkEnd struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// ShapeID is the component itself, or the group whose port it is.
	ShapeID string `json:"shapeId"`
	// Port is the name of such a port.
	Port string `json:"port,omitempty"`
}
