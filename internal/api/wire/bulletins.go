package wire

// BulletinEntity is the envelope of a bulletin, which is left out unless CanRead.
type BulletinEntity struct {
	ID           int64     `json:"id"`
	GroupID      string    `json:"groupId,omitempty"`
	SourceID     string    `json:"sourceId,omitempty"`
	Timestamp    string    `json:"timestamp"`
	TimestampISO string    `json:"timestampIso"`
	CanRead      bool      `json:"canRead"`
	Bulletin     *Bulletin `json:"bulletin,omitempty"`
}

// Bulletin is something that a component or the node has logged.
type Bulletin struct {
	ID         int64  `json:"id"`
	Category   string `json:"category"`
	GroupID    string `json:"groupId,omitempty"`
	SourceID   string `json:"sourceId,omitempty"`
	SourceName string `json:"sourceName,omitempty"`
	// Level is DEBUG, INFO, WARNING or ERROR.
	Level        string `json:"level"`
	Message      string `json:"message"`
	Timestamp    string `json:"timestamp"`
	TimestampISO string `json:"timestampIso"`
	SourceType   string `json:"sourceType"`
	StackTrace   string `json:"stackTrace,omitempty"`
}

// BulletinBoardEntity is the envelope of the bulletin board.
type BulletinBoardEntity struct {
	BulletinBoard BulletinBoard `json:"bulletinBoard"`
}

// BulletinBoard is bulletins of the last five minutes, oldest first.
type BulletinBoard struct {
	Bulletins []BulletinEntity `json:"bulletins"`
	Generated string           `json:"generated"`
}

// ControllerBulletinsEntity is the bulletins of the node, and of what is in no group.
type ControllerBulletinsEntity struct {
	Bulletins                   []BulletinEntity `json:"bulletins"`
	ControllerServiceBulletins  []BulletinEntity `json:"controllerServiceBulletins"`
	ReportingTaskBulletins      []BulletinEntity `json:"reportingTaskBulletins"`
	FlowAnalysisRuleBulletins   []BulletinEntity `json:"flowAnalysisRuleBulletins"`
	ParameterProviderBulletins  []BulletinEntity `json:"parameterProviderBulletins"`
	FlowRegistryClientBulletins []BulletinEntity `json:"flowRegistryClientBulletins"`
}

// ClearBulletinsRequest asks to take a component's bulletins off the board.
type ClearBulletinsRequest struct {
	// FromTimestamp is the time of the latest to clear, as in "2027-01-31T14:05:09.250Z".
	FromTimestamp string `json:"fromTimestamp"`
}

// ClearBulletinsResult says how many were cleared, and which are left.
type ClearBulletinsResult struct {
	BulletinsCleared int              `json:"bulletinsCleared"`
	ComponentID      string           `json:"componentId"`
	Bulletins        []BulletinEntity `json:"bulletins"`
}

// ClearBulletinsForGroupRequest asks to take the bulletins within a group off the board.
type ClearBulletinsForGroupRequest struct {
	ID string `json:"id"`
	ClearBulletinsRequest
	// Components defaults to all that the caller may change.
	Components []string `json:"components,omitzero"`
}

// ClearBulletinsForGroupResult says how many were cleared.
type ClearBulletinsForGroupResult struct {
	BulletinsCleared int `json:"bulletinsCleared"`
}

// BulletinRecord is a bulletin as the error history and the event stream have it.
type BulletinRecord struct {
	ID int64 `json:"id"`
	// Time is as in "2027-01-31T14:05:09.250Z".
	Time string `json:"time"`
	// Level is DEBUG, INFO, WARNING or ERROR.
	Level    string `json:"level"`
	Category string `json:"category"`
	// The source is as it was then. All five fields are absent for the node's own.
	SourceID   string `json:"sourceId,omitempty"`
	SourceKind string `json:"sourceKind,omitempty"`
	SourceName string `json:"sourceName,omitempty"`
	SourcePath string `json:"sourcePath,omitempty"`
	GroupID    string `json:"groupId,omitempty"`
	Message    string `json:"message"`
	Stack      string `json:"stack,omitempty"`
	// FlowFile is the uuid of the FlowFile that it is about.
	FlowFile string `json:"flowFile,omitempty"`
	Filename string `json:"filename,omitempty"`
	// Repeats is how many earlier messages with the same text it stands for, and Skipped how many with others.
	Repeats int64 `json:"repeats,omitempty"`
	Skipped int64 `json:"skipped,omitempty"`
}

// BulletinPage is a part of the error history, the latest first.
type BulletinPage struct {
	Bulletins []BulletinRecord `json:"bulletins"`
	// Next is the value of `before` for the next page. It is absent on the last.
	Next int64 `json:"next,omitempty"`
}

// ClearSourcesRequest asks to take the bulletins of any sources off the board.
type ClearSourcesRequest struct {
	// SourceIDs may have "node" for the node's own, and components that have been deleted.
	SourceIDs []string `json:"sourceIds"`
}
