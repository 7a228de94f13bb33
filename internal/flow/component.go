// Package flow is the flow document: what a user built, with no running state.
//
// A Document and everything reachable from it is immutable. To edit a component, copy its struct
// (and any map or slice you change) and pass the copy to Document.With.
//
// Readers fill in NiFi's defaults, so every setting of a loaded component has a value. Durations
// and sizes stay the text that was written. A setting's struct tags give its name in YAML and in
// diffs (key) and in NiFi's JSON (nifi); both forms and Diff work from those tags.
package flow

import (
	"cmp"
	"strings"

	"github.com/google/uuid"
)

// Kind says what a component is, in the words that messages use.
type Kind string

// The kinds of component.
const (
	KindGroup            Kind = "group"
	KindProcessor        Kind = "processor"
	KindInputPort        Kind = "input port"
	KindOutputPort       Kind = "output port"
	KindFunnel           Kind = "funnel"
	KindLabel            Kind = "label"
	KindConnection       Kind = "connection"
	KindService          Kind = "service"
	KindRemoteGroup      Kind = "remote group"
	KindRemoteInputPort  Kind = "remote input port"
	KindRemoteOutputPort Kind = "remote output port"
	KindParameterContext Kind = "parameter context"
)

// Component is a pointer to one of this package's component structs.
type Component interface {
	Info() *Meta
	Kind() Kind
}

// Meta is what all components have.
type Meta struct {
	// ID is unique in the document.
	ID string
	// GroupID is the group that holds the component, or the remote group of a remote port.
	// It is empty for the root group, parameter contexts and the controller's own services.
	GroupID  string
	Name     string `key:"name" nifi:"name"`
	Comments string `key:"comments" nifi:"comments"`
	// InstanceID is the id that the component had in the NiFi it was downloaded from.
	InstanceID string `key:"instanceId,identity" nifi:"instanceIdentifier,omitempty"`
	// VersionedID is the identifier in NiFi's JSON, where that is not ID. Copies of one versioned
	// group share their members' identifiers, so the reader has to give those new ids.
	VersionedID string `key:"versionedId,identity"`
	// Position is nil for a component that nobody has placed.
	Position *Point
	Extra    Extra
}

// Info returns m, and so gives every component the method.
func (m *Meta) Info() *Meta { return m }

// FileID returns the id by which NiFi's JSON, and service properties, refer to the component.
func (m *Meta) FileID() string { return cmp.Or(m.VersionedID, m.ID) }

// Point is a place on the canvas.
type Point struct{ X, Y float64 }

// State is the saved state of a component.
type State string

// The saved states. NiFi downloads every service as Disabled.
const (
	Enabled  State = "ENABLED"
	Disabled State = "DISABLED"
	Running  State = "RUNNING"
)

// Choices lists the valid values.
func (State) Choices() []string { return choices(Enabled, Disabled, Running) }

func choices[T ~string](values ...T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}

var idSpace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("https://runnel.example/flow"))

// DeriveID returns the UUID of a component that was given none. Queued data is filed under these
// ids, so the derivation must never change.
func DeriveID(groupID string, kind Kind, names ...string) string {
	parts := append([]string{groupID, string(kind)}, names...)
	return uuid.NewSHA1(idSpace, []byte(strings.Join(parts, "\x00"))).String()
}
