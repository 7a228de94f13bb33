package wire

// ProvenanceOptionsEntity wraps the fields that a search form offers.
type ProvenanceOptionsEntity struct {
	ProvenanceOptions ProvenanceOptions `json:"provenanceOptions"`
}

// ProvenanceOptions is the fields of an event that can be searched. So can any attribute, by its name.
type ProvenanceOptions struct {
	SearchableFields []ProvenanceSearchableField `json:"searchableFields"`
}

// ProvenanceSearchableField is one of them. Its id is the key of a search term.
type ProvenanceSearchableField struct {
	ID    string `json:"id"`
	Field string `json:"field"`
	Label string `json:"label"`
	Type  string `json:"type"`
}

// Submission is what a search and a lineage that are polled share.
type Submission struct {
	ID               string `json:"id,omitempty"`
	URI              string `json:"uri,omitempty"`
	SubmissionTime   string `json:"submissionTime,omitempty"`
	Expiration       string `json:"expiration,omitempty"`
	PercentCompleted int    `json:"percentCompleted"`
	Finished         bool   `json:"finished"`
}

// ProvenanceEntity wraps a search.
type ProvenanceEntity struct {
	Provenance *Provenance `json:"provenance,omitempty"`
}

// Provenance is a search that is polled.
type Provenance struct {
	Submission
	Request ProvenanceRequest  `json:"request"`
	Results *ProvenanceResults `json:"results,omitempty"`
}

// ProvenanceFilter selects the events that match all of its parts.
type ProvenanceFilter struct {
	// SearchTerms is by the id of a searchable field, or the name of an attribute.
	SearchTerms map[string]ProvenanceSearchValue `json:"searchTerms"`
	// The dates are as in "01/31/2027 14:05:09 UTC", or RFC 3339.
	StartDate       string `json:"startDate,omitempty"`
	EndDate         string `json:"endDate,omitempty"`
	MinimumFileSize string `json:"minimumFileSize,omitempty"`
	MaximumFileSize string `json:"maximumFileSize,omitempty"`
	// Exact is Runnel's own.
	Exact ExactFilter `json:"exact,omitzero"`
}

// ExactFilter has the filters of `runnel provenance`. Its values have no wildcards, and only Type matches in any case.
type ExactFilter struct {
	// Component is an id, a name or a type.
	Component  string            `json:"component,omitempty"`
	Type       string            `json:"type,omitempty"`
	UUID       string            `json:"uuid,omitempty"`
	Filename   string            `json:"filename,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// ProvenanceSearchValue is matched in any case. In it, * stands for any text and ? for one character.
type ProvenanceSearchValue struct {
	Value   string `json:"value"`
	Inverse bool   `json:"inverse"`
}

// ProvenanceRequest is what a search asks for.
type ProvenanceRequest struct {
	ProvenanceFilter
	MaxResults int `json:"maxResults,omitempty"`
	// Summarize leaves attributes, content and relatives out of the events.
	Summarize bool `json:"summarize,omitempty"`
}

// ProvenanceResults is the newest events that match, newest first.
type ProvenanceResults struct {
	ProvenanceEvents []ProvenanceEvent `json:"provenanceEvents,omitzero"`
	Total            string            `json:"total"`
	TotalCount       int               `json:"totalCount"`
	Generated        string            `json:"generated"`
	OldestEvent      string            `json:"oldestEvent,omitempty"`
	TimeOffset       int               `json:"timeOffset"`
	Errors           []string          `json:"errors,omitempty"`
}

// ProvenanceEventEntity wraps an event.
type ProvenanceEventEntity struct {
	ProvenanceEvent ProvenanceEvent `json:"provenanceEvent"`
}

// ProvenanceEvent is one thing that happened to a FlowFile. A summary ends with componentName.
type ProvenanceEvent struct {
	ID             string `json:"id"`
	EventID        uint64 `json:"eventId"`
	EventTime      string `json:"eventTime"`
	EventTimestamp string `json:"eventTimestamp"`
	EventType      string `json:"eventType"`
	FlowFileUUID   string `json:"flowFileUuid"`
	FileSize       string `json:"fileSize"`
	FileSizeBytes  int64  `json:"fileSizeBytes"`
	// GroupID is left out once the component has been deleted.
	GroupID       string `json:"groupId,omitempty"`
	ComponentID   string `json:"componentId"`
	ComponentType string `json:"componentType"`
	ComponentName string `json:"componentName"`

	LineageDuration        *int64   `json:"lineageDuration,omitempty"`
	SourceSystemFlowFileID string   `json:"sourceSystemFlowFileId,omitempty"`
	ParentUUIDs            []string `json:"parentUuids,omitzero"`
	ChildUUIDs             []string `json:"childUuids,omitzero"`
	TransitURI             string   `json:"transitUri,omitempty"`
	Relationship           string   `json:"relationship,omitempty"`
	Details                string   `json:"details,omitempty"`
	ReplayAvailable        *bool    `json:"replayAvailable,omitempty"`
	ReplayExplanation      string   `json:"replayExplanation,omitempty"`

	// The rest needs the right to read the component's data.
	Attributes                      []Attribute `json:"attributes,omitzero"`
	SourceConnectionIdentifier      *string     `json:"sourceConnectionIdentifier,omitempty"`
	ContentEqual                    *bool       `json:"contentEqual,omitempty"`
	InputContentAvailable           *bool       `json:"inputContentAvailable,omitempty"`
	InputContentClaimSection        string      `json:"inputContentClaimSection,omitempty"`
	InputContentClaimContainer      string      `json:"inputContentClaimContainer,omitempty"`
	InputContentClaimIdentifier     string      `json:"inputContentClaimIdentifier,omitempty"`
	InputContentClaimOffset         *int64      `json:"inputContentClaimOffset,omitempty"`
	InputContentClaimFileSize       string      `json:"inputContentClaimFileSize,omitempty"`
	InputContentClaimFileSizeBytes  *int64      `json:"inputContentClaimFileSizeBytes,omitempty"`
	OutputContentAvailable          *bool       `json:"outputContentAvailable,omitempty"`
	OutputContentClaimSection       string      `json:"outputContentClaimSection,omitempty"`
	OutputContentClaimContainer     string      `json:"outputContentClaimContainer,omitempty"`
	OutputContentClaimIdentifier    string      `json:"outputContentClaimIdentifier,omitempty"`
	OutputContentClaimOffset        *int64      `json:"outputContentClaimOffset,omitempty"`
	OutputContentClaimFileSize      string      `json:"outputContentClaimFileSize,omitempty"`
	OutputContentClaimFileSizeBytes *int64      `json:"outputContentClaimFileSizeBytes,omitempty"`
}

// Attribute is one attribute after and before an event. A side on which it was not set is left out.
type Attribute struct {
	Name          string  `json:"name"`
	Value         *string `json:"value,omitempty"`
	PreviousValue *string `json:"previousValue,omitempty"`
}

// LatestProvenanceEventsEntity wraps a component's newest events.
type LatestProvenanceEventsEntity struct {
	LatestProvenanceEvents LatestProvenanceEvents `json:"latestProvenanceEvents"`
}

// LatestProvenanceEvents is a component's newest events, newest first.
type LatestProvenanceEvents struct {
	ComponentID      string            `json:"componentId"`
	ProvenanceEvents []ProvenanceEvent `json:"provenanceEvents"`
}

// LineageEntity wraps a lineage.
type LineageEntity struct {
	Lineage *Lineage `json:"lineage,omitempty"`
}

// Lineage is a request for a graph of events, which is polled.
type Lineage struct {
	Submission
	Request *LineageRequest `json:"request,omitempty"`
	Results *LineageResults `json:"results,omitempty"`
}

// LineageRequest asks for the events of a FLOWFILE, or of the PARENTS or CHILDREN of an event.
type LineageRequest struct {
	EventID            *uint64 `json:"eventId,omitempty"`
	LineageRequestType string  `json:"lineageRequestType"`
	UUID               string  `json:"uuid,omitempty"`
}

// LineageResults is a graph, oldest first.
type LineageResults struct {
	Errors []string         `json:"errors,omitempty"`
	Nodes  []ProvenanceNode `json:"nodes"`
	Links  []ProvenanceLink `json:"links"`
}

// ProvenanceNode is an EVENT, or a FLOWFILE at the moment that it was made.
type ProvenanceNode struct {
	ID            string   `json:"id"`
	FlowFileUUID  string   `json:"flowFileUuid"`
	ParentUUIDs   []string `json:"parentUuids,omitzero"`
	ChildUUIDs    []string `json:"childUuids,omitzero"`
	Type          string   `json:"type"`
	EventType     string   `json:"eventType,omitempty"`
	ComponentType string   `json:"componentType,omitempty"`
	Millis        int64    `json:"millis"`
	Timestamp     string   `json:"timestamp"`
}

// ProvenanceLink is a FlowFile's way from one node to the next.
type ProvenanceLink struct {
	SourceID     string `json:"sourceId"`
	TargetID     string `json:"targetId"`
	FlowFileUUID string `json:"flowFileUuid"`
	Timestamp    string `json:"timestamp"`
	Millis       int64  `json:"millis"`
}

// SubmitReplayRequestEntity asks for an event to be replayed.
type SubmitReplayRequestEntity struct {
	EventID *uint64 `json:"eventId,omitempty"`
}

// ReplayLastEventRequestEntity asks for a component's last input to be replayed. Nodes is ALL or PRIMARY.
type ReplayLastEventRequestEntity struct {
	ComponentID string `json:"componentId"`
	Nodes       string `json:"nodes"`
}

// ReplayLastEventResponseEntity says what came of that.
type ReplayLastEventResponseEntity struct {
	ReplayLastEventRequestEntity
	AggregateSnapshot ReplayLastEventSnapshot `json:"aggregateSnapshot"`
}

// ReplayLastEventSnapshot has the event that was replayed, or why none was.
type ReplayLastEventSnapshot struct {
	EventsReplayed     []uint64 `json:"eventsReplayed,omitempty"`
	FailureExplanation string   `json:"failureExplanation,omitempty"`
	EventAvailable     *bool    `json:"eventAvailable,omitempty"`
}

// EventSearch asks for one page of events.
type EventSearch struct {
	ProvenanceRequest
	// Before is the next of the page before.
	Before *uint64 `json:"before,omitempty"`
}

// EventPage is events, newest first.
type EventPage struct {
	Events []ProvenanceEvent `json:"events"`
	// Next is set if older events may match.
	Next *uint64 `json:"next,omitempty"`
	// Errors names the files of the history that did not read.
	Errors []string `json:"errors,omitempty"`
}

// FamilyTree is the lineage of a FlowFile with all its ancestors and descendants.
type FamilyTree struct {
	LineageResults
	// Events are those of the nodes, oldest first.
	Events    []ProvenanceEvent `json:"events"`
	Truncated bool              `json:"truncated"`
}

// BulkReplayRequest asks for each FlowFile that a filter matches to be replayed once.
type BulkReplayRequest struct {
	ProvenanceFilter
	// DryRun only counts.
	DryRun bool `json:"dryRun"`
}

// BulkReplay is how far that has come.
type BulkReplay struct {
	ID             string            `json:"id"`
	URI            string            `json:"uri"`
	SubmissionTime string            `json:"submissionTime"`
	LastUpdated    string            `json:"lastUpdated"`
	Finished       bool              `json:"finished"`
	FailureReason  string            `json:"failureReason,omitempty"`
	Request        BulkReplayRequest `json:"request"`
	// PercentCompleted is how much of the history has been searched.
	PercentCompleted int `json:"percentCompleted"`
	// Matched is the events so far. Each is either replayed or skipped.
	Matched int64 `json:"matched"`
	// Replayed is the FlowFiles that are durably queued or, in a dry run, would be.
	Replayed      int64           `json:"replayed"`
	ReplayedBytes int64           `json:"replayedBytes"`
	Skipped       []SkippedEvents `json:"skipped"`
}

// SkippedEvents is how many events were not replayed for one reason.
type SkippedEvents struct {
	// Reason is sameFlowFile, noInput, forbidden, connectionGone, stateless or contentGone.
	Reason      string `json:"reason"`
	Explanation string `json:"explanation"`
	Count       int64  `json:"count"`
	// FirstEventID is one of them.
	FirstEventID uint64 `json:"firstEventId"`
}
