package wire

import "time"

// The states of an [OutlineItem]. A service that is enabled counts as running.
const (
	StateRunning  = "running"
	StateStarting = "starting"
	StateFailed   = "failed" // its start failed, and is tried again
	StateInvalid  = "invalid"
	StateStopping = "stopping"
	StateStopped  = "stopped"
	StateDisabled = "disabled"
)

// Outline is the groups, processors, ports, services and connections that the caller may read, in order of path.
type Outline struct {
	RootID     string        `json:"rootId"`
	Components []OutlineItem `json:"components"`
}

// OutlineItem is a component as people name it, and how it stands.
type OutlineItem struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Path    string `json:"path"`
	Name    string `json:"name,omitempty"`
	GroupID string `json:"groupId,omitempty"`
	Type    string `json:"type,omitempty"`
	// State is running, starting, failed, invalid, stopping, stopped or disabled, for a processor, a port or a service.
	State string `json:"state,omitempty"`
	// Reasons is why it is invalid, or has failed.
	Reasons []string `json:"reasons,omitempty"`
	// SourceID is where a connection starts.
	SourceID string `json:"sourceId,omitempty"`
	// QueuedCount and QueuedBytes are what a connection holds.
	QueuedCount int64 `json:"queuedCount,omitempty"`
	QueuedBytes int64 `json:"queuedBytes,omitempty"`
}

// Selection is the ids of some processors, ports and groups.
type Selection struct {
	IDs []string `json:"ids"`
}

// Scheduled is the reply to starting, stopping, enabling or disabling a selection.
type Scheduled struct {
	// Concerned is the processors and ports in the selection that are not disabled, and in a start the services that they need.
	// In a request to enable, it is those that are disabled.
	Concerned []string `json:"concerned"`
	// Changed is those that were not yet meant to be in that state.
	Changed []string `json:"changed"`
}

// QueuedFlowFile is one line of the stream of a queue. If content was asked for, Size bytes of it follow the line.
type QueuedFlowFile struct {
	UUID       string            `json:"uuid,omitempty"`
	Size       int64             `json:"size,omitempty"`
	Queued     time.Time         `json:"queued,omitzero"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// Failure comes alone, and ends the stream early.
	Failure string `json:"failure,omitempty"`
}
