package component

// Relationship is a named way out of a processor.
type Relationship struct {
	Name string `json:"name"`
	Doc  string `json:"description"`
	// FormerNames are rewritten to Name when a flow is loaded.
	FormerNames []string `json:"formerly,omitempty"`
	// Terminated is whether a new processor starts with it auto-terminated.
	Terminated bool `json:"autoTerminatedByDefault,omitempty"`
	// Penalizes is whether FlowFiles that an error sends here are penalized.
	Penalizes bool `json:"-"`
	// Index is its place in [Instance.Relationships], or -1 while it is absent.
	Index int `json:"-"`

	present func() bool
}

// Routes that are not relationships of any processor.
var (
	// Drop removes the FlowFile from the flow.
	Drop = &Relationship{Name: "(drop)", Index: -1}
	// Held is what [Bin.Hold] returns.
	Held = &Relationship{Name: "(held)", Index: -1}
	// Requeue returns an input to its place in its queue, with its edits, and with a penalty
	// only if it was penalized. A transform's batch ends there, so none behind it gets by.
	Requeue = &Relationship{Name: "(requeue)", Index: -1}
)

// Formerly gives names that the relationship had before.
func (r *Relationship) Formerly(names ...string) *Relationship {
	r.FormerNames = append(r.FormerNames, names...)
	return r
}

// When makes the relationship exist only in configurations where present, which
// may read properties, returns true.
func (r *Relationship) When(present func() bool) *Relationship {
	r.present = present
	return r
}

// Conditional reports whether the relationship depends on the configuration.
func (r *Relationship) Conditional() bool { return r.present != nil }

// Penalizing penalizes the FlowFiles that an error sends to the relationship.
func (r *Relationship) Penalizing() *Relationship {
	r.Penalizes = true
	return r
}

// AutoTerminated makes a new processor start with the relationship auto-terminated.
func (r *Relationship) AutoTerminated() *Relationship {
	r.Terminated = true
	return r
}
