package wire

// Arrangement changes how some members of a group are drawn.
type Arrangement struct {
	Placements []Placement `json:"placements"`
}

// Placement is how one component is drawn. What it leaves out stays as it is.
type Placement struct {
	ID string `json:"id"`
	// Position is for anything but a connection, and Size for a label.
	Position *Position   `json:"position,omitempty"`
	Size     *Dimensions `json:"size,omitempty"`
	// Bends and LabelIndex are for a connection. An empty list straightens it.
	Bends      []Position `json:"bends,omitzero"`
	LabelIndex *int       `json:"labelIndex,omitempty"`
	// ZIndex is for a connection or a label.
	ZIndex *int64 `json:"zIndex,omitempty"`
	// Style is for a processor or a label. It is laid over the present one, and an empty value removes an entry.
	Style map[string]string `json:"style,omitempty"`
}

// NewGroup asks for some members of a group to be put in a new one.
type NewGroup struct {
	IDs      []string  `json:"ids"`
	Name     string    `json:"name"`
	Position *Position `json:"position,omitempty"`
}

// MoveToGroup asks for some members of a group to be moved into a group beside them, or to the parent.
type MoveToGroup struct {
	IDs     []string `json:"ids"`
	GroupID string   `json:"groupId"`
}

// Insertion puts a processor into a connection. It names an unconnected one, or the type of a new one.
type Insertion struct {
	ProcessorID string    `json:"processorId,omitempty"`
	Type        string    `json:"type,omitempty"`
	Position    *Position `json:"position,omitempty"`
	// Relationships are the processor's that lead on to the former destination.
	Relationships []string `json:"relationships"`
	// Placements move other members of the group out of its way.
	Placements []Placement `json:"placements,omitempty"`
}

// Rearranged is the reply to an edit of several components.
type Rearranged struct {
	// Edit is its number, by which it can be undone. It is absent if nothing changed.
	Edit    uint64 `json:"edit,omitempty"`
	Summary string `json:"summary"`
	// ID is that of the new group, or of the inserted processor.
	ID string `json:"id,omitempty"`
	// Affected is what the change reached of all that is meant to run.
	Affected []Resumption `json:"affected"`
}

// HeldQueues is the connections whose data stands in the way of a deletion.
type HeldQueues struct {
	Queues []HeldQueue `json:"queues"`
}

// HeldQueue is a connection that holds data. Path is its id if the caller cannot read it.
type HeldQueue struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
}

// FlowProblems is what is invalid in a group, at any depth, in order of path.
type FlowProblems struct {
	Problems []FlowProblem `json:"problems"`
}
