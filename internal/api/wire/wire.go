// Package wire is the JSON of the REST API, one file for each resource. Names and shapes
// under /nifi-api are NiFi's. It holds no logic, so that the command line can share it.
//
// One type serves both ways. A field is a pointer where a request must tell absent
// from zero, and is omitted where NiFi would leave out a null.
package wire

// Revision is the version of a component that a client saw, or that it now has.
type Revision struct {
	ClientID     string `json:"clientId,omitempty"`
	Version      *int64 `json:"version,omitempty"`
	LastModifier string `json:"lastModifier,omitempty"`
}

// Permissions says what the caller may do.
type Permissions struct {
	CanRead  bool `json:"canRead"`
	CanWrite bool `json:"canWrite"`
}

// Position is a place on the canvas.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Bundle names the archive that a type comes from.
type Bundle struct {
	Group    string `json:"group"`
	Artifact string `json:"artifact"`
	Version  string `json:"version"`
}

// Entity is what the envelopes of all components share.
type Entity struct {
	Revision    *Revision    `json:"revision,omitempty"`
	ID          string       `json:"id,omitempty"`
	URI         string       `json:"uri,omitempty"`
	Position    *Position    `json:"position,omitempty"`
	Permissions *Permissions `json:"permissions,omitempty"`
}

// Component is what all components share.
type Component struct {
	ID                   string    `json:"id,omitempty"`
	VersionedComponentID string    `json:"versionedComponentId,omitempty"`
	ParentGroupID        string    `json:"parentGroupId,omitempty"`
	Position             *Position `json:"position,omitempty"`
}

// RunStatus asks for a component to be started, stopped, enabled or disabled.
type RunStatus struct {
	Revision *Revision `json:"revision,omitempty"`
	State    string    `json:"state"`
}

// OrEmpty keeps a list from being null in JSON.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
