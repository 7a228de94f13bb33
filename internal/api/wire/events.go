package wire

// The names of the events of /runnel-api/events. Each is followed by the type of its data.
const (
	EventHello     = "hello"     // HelloEvent
	EventFlow      = "flow"      // FlowEvent
	EventStatus    = "status"    // StatusEvent
	EventBulletins = "bulletins" // BulletinsEvent
)

// HelloEvent opens a stream. Every change to the flow after it is reported, so a client
// that shows the flow reads it anew on each hello.
type HelloEvent struct {
	// GroupID is the group that is watched.
	GroupID string `json:"groupId"`
	// Started is when the node started. Revisions count from then.
	Started string `json:"started"`
}

// FlowEvent is what one edit changed, or several that came close together.
type FlowEvent struct {
	Changes []ComponentChange `json:"changes"`
	// Reload means that there were too many to list.
	Reload bool `json:"reload,omitempty"`
}

// ComponentChange is what happened to one component.
type ComponentChange struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Change is added, changed, removed, or revalidated if only something that it depends on has changed.
	Change  string `json:"change"`
	GroupID string `json:"groupId,omitempty"`
	// FormerGroupID is set if it was moved.
	FormerGroupID string `json:"formerGroupId,omitempty"`
	Version       int64  `json:"version"`
	// ClientID and User made the change. They are absent if the caller may not read the component.
	ClientID string `json:"clientId,omitempty"`
	User     string `json:"user,omitempty"`
}

// StatusEvent is the components that look different since the last. Each replaces what the client has of it.
type StatusEvent struct {
	Time string `json:"time"`
	// Full starts a picture of all that is watched, which replaces all that the client has.
	Full bool `json:"full,omitempty"`
	// More means that the next event goes on with the same instant.
	More       bool         `json:"more,omitempty"`
	Components []LiveStatus `json:"components"`
	// Gone is the ids of those that were deleted, or moved out of sight.
	Gone []string `json:"gone,omitempty"`
}

// LiveStatus is what a component is doing. What is zero is left out.
type LiveStatus struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	GroupID string `json:"groupId,omitempty"`
	// Name and Type are absent if the caller may not read the component.
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
	// SourceID and DestinationID are a connection's ends.
	SourceID      string `json:"sourceId,omitempty"`
	DestinationID string `json:"destinationId,omitempty"`
	// RunStatus is Running, Stopped, Invalid or Disabled, for a processor or a port.
	RunStatus string `json:"runStatus,omitempty"`
	// Phase is starting, running or stopping, and Failure why the last start failed.
	Phase   string `json:"phase,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Waiting is "disk full", "back pressure", "yielding", "penalized input", "schedule",
	// "group busy", "rest of batch", "filling bins" or "rate limit".
	Waiting string `json:"waiting,omitempty"`
	// Bottleneck marks what data piles up before through no fault of another, and each group around it.
	Bottleneck bool `json:"bottleneck,omitempty"`
	Active     int  `json:"active,omitempty"`
	Terminated int  `json:"terminated,omitempty"`

	QueuedCount int64 `json:"queuedCount,omitempty"`
	QueuedBytes int64 `json:"queuedBytes,omitempty"`
	// PercentFull is how near a connection is to back pressure, by the nearer limit.
	PercentFull int64 `json:"percentFull,omitempty"`
	// Recent is of the last five minutes, and Rate is per second since the last instant.
	Recent LiveFigures `json:"recent,omitzero"`
	Rate   LiveFigures `json:"rate,omitzero"`

	// These count the processors and ports in a group.
	Running  int `json:"running,omitempty"`
	Stopped  int `json:"stopped,omitempty"`
	Invalid  int `json:"invalid,omitempty"`
	Disabled int `json:"disabled,omitempty"`
	// Bulletins counts those on the board, and BulletinLevel is their highest.
	Bulletins     int    `json:"bulletins,omitempty"`
	BulletinLevel string `json:"bulletinLevel,omitempty"`
}

// LiveFigures is amounts of work. What is zero is left out.
type LiveFigures struct {
	In            float64 `json:"in,omitempty"`
	InBytes       float64 `json:"inBytes,omitempty"`
	Out           float64 `json:"out,omitempty"`
	OutBytes      float64 `json:"outBytes,omitempty"`
	Read          float64 `json:"read,omitempty"`
	Written       float64 `json:"written,omitempty"`
	Received      float64 `json:"received,omitempty"`
	ReceivedBytes float64 `json:"receivedBytes,omitempty"`
	Sent          float64 `json:"sent,omitempty"`
	SentBytes     float64 `json:"sentBytes,omitempty"`
	Failed        float64 `json:"failed,omitempty"`
	Tasks         float64 `json:"tasks,omitempty"`
	// TaskSeconds, as a rate, is how many tasks were busy on average.
	TaskSeconds float64 `json:"taskSeconds,omitempty"`
}

// BulletinsEvent is new bulletins, oldest first.
type BulletinsEvent struct {
	Bulletins []BulletinRecord `json:"bulletins"`
}
