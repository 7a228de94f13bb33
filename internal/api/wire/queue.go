package wire

// FlowFileRef names a queued FlowFile, by connectionId and uuid, or a past one, by eventId and side.
type FlowFileRef struct {
	ConnectionID string `json:"connectionId,omitempty"`
	// UUID may be left out, for the first FlowFile of the queue.
	UUID    string  `json:"uuid,omitempty"`
	EventID *uint64 `json:"eventId,omitempty"`
	// Side is "input" or "output". By default it is the input, if the event has one.
	Side string `json:"side,omitempty"`
}

// QueueRequest is what listing and emptying a queue share.
type QueueRequest struct {
	ID               string `json:"id"`
	URI              string `json:"uri"`
	SubmissionTime   string `json:"submissionTime"`
	LastUpdated      string `json:"lastUpdated"`
	PercentCompleted int    `json:"percentCompleted"`
	Finished         bool   `json:"finished"`
	FailureReason    string `json:"failureReason,omitempty"`
	State            string `json:"state"`
}

// ListingRequestEntity wraps a listing.
type ListingRequestEntity struct {
	ListingRequest ListingRequest `json:"listingRequest"`
}

// ListingRequest is a look at the first FlowFiles of a queue.
type ListingRequest struct {
	QueueRequest
	MaxResults         int               `json:"maxResults"`
	QueueSize          QueueSize         `json:"queueSize"`
	FlowFileSummaries  []FlowFileSummary `json:"flowFileSummaries,omitzero"`
	SourceRunning      bool              `json:"sourceRunning"`
	DestinationRunning bool              `json:"destinationRunning"`
}

// QueueSize is how much a queue holds.
type QueueSize struct {
	ByteCount   int64 `json:"byteCount"`
	ObjectCount int64 `json:"objectCount"`
}

// FlowFileSummary is a queued FlowFile. Durations are in milliseconds.
type FlowFileSummary struct {
	URI      string `json:"uri"`
	UUID     string `json:"uuid"`
	Filename string `json:"filename"`
	MimeType string `json:"mimeType,omitempty"`
	// Position counts from 1, and is only in a listing.
	Position         int   `json:"position,omitempty"`
	Size             int64 `json:"size"`
	QueuedDuration   int64 `json:"queuedDuration"`
	LineageDuration  int64 `json:"lineageDuration"`
	PenaltyExpiresIn int64 `json:"penaltyExpiresIn"`
	Penalized        bool  `json:"penalized"`
}

// FlowFileEntity wraps a queued FlowFile.
type FlowFileEntity struct {
	FlowFile FlowFile `json:"flowFile"`
}

// FlowFile is a queued FlowFile with its attributes, and where its content is if it has any.
type FlowFile struct {
	FlowFileSummary
	Attributes                map[string]string `json:"attributes"`
	ContentClaimSection       string            `json:"contentClaimSection,omitempty"`
	ContentClaimContainer     string            `json:"contentClaimContainer,omitempty"`
	ContentClaimIdentifier    string            `json:"contentClaimIdentifier,omitempty"`
	ContentClaimOffset        *int64            `json:"contentClaimOffset,omitempty"`
	ContentClaimFileSize      string            `json:"contentClaimFileSize,omitempty"`
	ContentClaimFileSizeBytes int64             `json:"contentClaimFileSizeBytes,omitempty"`
}

// DropRequestEntity wraps a request to empty queues.
type DropRequestEntity struct {
	DropRequest DropRequest `json:"dropRequest"`
}

// DropRequest is the emptying of a queue, or of all those in a group.
type DropRequest struct {
	QueueRequest
	CurrentCount  int64  `json:"currentCount"`
	CurrentSize   int64  `json:"currentSize"`
	Current       string `json:"current"`
	OriginalCount int64  `json:"originalCount"`
	OriginalSize  int64  `json:"originalSize"`
	Original      string `json:"original"`
	DroppedCount  int64  `json:"droppedCount"`
	DroppedSize   int64  `json:"droppedSize"`
	Dropped       string `json:"dropped"`
}
