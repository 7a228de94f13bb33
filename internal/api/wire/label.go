package wire

// LabelEntity is a label in its envelope.
type LabelEntity struct {
	Entity
	Dimensions *Dimensions `json:"dimensions,omitempty"`
	ZIndex     int64       `json:"zIndex"`
	Component  *Label      `json:"component,omitempty"`
}

// LabelsEntity is the labels of a group.
type LabelsEntity struct {
	Labels []*LabelEntity `json:"labels"`
}

// Dimensions is a size on the canvas.
type Dimensions struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Label is a note on the canvas. A request changes only the fields that it has.
type Label struct {
	Component
	Label  *string  `json:"label,omitempty"`
	Width  *float64 `json:"width,omitempty"`
	Height *float64 `json:"height,omitempty"`
	ZIndex *int64   `json:"zIndex,omitempty"`
	// Style is merged into the present one.
	Style map[string]string `json:"style,omitzero"`
}
