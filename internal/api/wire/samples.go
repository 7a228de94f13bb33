package wire

// Samples lists FlowFiles on which a processor's settings can be tried.
type Samples struct {
	// Samples has those that wait in its incoming connections, and then its latest inputs, newest first.
	Samples []Sample `json:"samples"`
	// Source means that it runs without input: it takes none, or needs none and has no incoming connection.
	Source bool `json:"source"`
	// TakesInput is false for a type that cannot have an incoming connection.
	TakesInput bool `json:"takesInput"`
	// Previewable is true for a type that changes nothing outside the flow.
	Previewable bool `json:"previewable"`
}

// Sample is a queued or past input of a processor.
type Sample struct {
	// Ref names it in a preview or an evaluation.
	Ref        FlowFileRef       `json:"ref"`
	Attributes map[string]string `json:"attributes"`
	Size       int64             `json:"size"`
	// Time is when it was queued or, for a past one, processed. It is in RFC 3339 form.
	Time string `json:"time"`
}
