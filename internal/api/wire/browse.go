package wire

// QueueSearch asks for the first FlowFiles of a queue that have a text.
type QueueSearch struct {
	// Text is sought in each attribute's "name=value", in any case. Without it, all match.
	Text string `json:"text,omitempty"`
	// Attributes names those whose values are wanted.
	Attributes []string `json:"attributes,omitempty"`
	Limit      int      `json:"limit,omitempty"`
}

// QueueMatches is what a [QueueSearch] found, in the queue's order.
type QueueMatches struct {
	FlowFiles []QueueMatch `json:"flowFiles"`
	// Queued is how many the queue held, and Searched how many were looked at.
	Queued   int64 `json:"queued"`
	Searched int64 `json:"searched"`
	// More says that the limit left out a match.
	More bool `json:"more,omitempty"`
	// AttributeNames are some that the matches have, sorted.
	AttributeNames []string `json:"attributeNames"`
}

// QueueMatch is a queued FlowFile. Its filename, type and values are cut if they are long.
type QueueMatch struct {
	FlowFileSummary
	// Values has one for each attribute that was asked for, which is null if it is not set.
	Values []*string `json:"values"`
}
