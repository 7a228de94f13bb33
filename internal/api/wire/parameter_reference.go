package wire

// ParameterContextReferenceEntity points at a parameter context. In a request, one with no id points at none.
type ParameterContextReferenceEntity struct {
	ID          string                     `json:"id,omitempty"`
	Permissions *Permissions               `json:"permissions,omitempty"`
	Component   *ParameterContextReference `json:"component,omitempty"`
}

// ParameterContextReference names a parameter context.
type ParameterContextReference struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}
