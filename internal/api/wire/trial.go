package wire

// FlowFileExcerpt is a FlowFile with the start of its content.
type FlowFileExcerpt struct {
	Attributes map[string]string `json:"attributes"`
	// Size is that of the whole content.
	Size int64 `json:"size"`
	// Text has the excerpt if that is UTF-8, and Base64 otherwise. With neither, the
	// archive has given the content up.
	Text      *string `json:"text,omitempty"`
	Base64    string  `json:"base64,omitempty"`
	Truncated bool    `json:"truncated,omitempty"`
	Penalized bool    `json:"penalized,omitempty"`
}

// TapEvent is the data of one server-sent event of a tap, which is named sample, counts or end.
type TapEvent struct {
	// Sample entered the connection at Time, which is in RFC 3339 form.
	Sample *FlowFileExcerpt `json:"sample,omitempty"`
	Time   string           `json:"time,omitempty"`
	// Handle names a truncated sample in a request for its records.
	Handle string `json:"handle,omitempty"`
	// Counts comes with counts and end.
	Counts *TapCounts `json:"counts,omitempty"`
	// Reason is why the tap ends.
	Reason string `json:"reason,omitempty"`
}

// TapCounts accounts for all that has entered a connection since its tap was opened.
type TapCounts struct {
	Sampled int64 `json:"sampled"`
	// PassedOver came faster than the rate, the filter or the client allowed.
	PassedOver int64 `json:"passedOver"`
	// Unmatched did not meet the filter, and on Failed the filter had an error.
	Unmatched   int64  `json:"unmatched"`
	Failed      int64  `json:"failed"`
	LastFailure string `json:"lastFailure,omitempty"`
}

// FlowFileSource either names a queued or past FlowFile, or spells one out.
type FlowFileSource struct {
	FlowFileRef
	Attributes map[string]string `json:"attributes,omitempty"`
	// Text or Base64 is the content.
	Text   string `json:"text,omitempty"`
	Base64 string `json:"base64,omitempty"`
}

// PreviewRequest asks what a processor would do.
type PreviewRequest struct {
	// Processor has the id of a processor, or else a type and a parentGroupId, and the
	// settings that differ from those saved or from the defaults.
	Processor *Processor `json:"processor"`
	// FlowFiles are its input. With none, a source runs once.
	FlowFiles []FlowFileSource `json:"flowFiles,omitempty"`
	// Outputs is how many FlowFiles of each relationship to return, and Bytes how much content of each.
	Outputs *int64 `json:"outputs,omitempty"`
	Bytes   *int64 `json:"bytes,omitempty"`
}

// Preview is what a processor would do.
type Preview struct {
	// Problems is what validation finds. Those of its connections do not hold a preview up.
	Problems []ValidationProblem `json:"problems"`
	// Failure is why there is no result: it did not start, it passed a limit, or all its work would be rolled back.
	Failure       string                `json:"failure,omitempty"`
	Inputs        []FlowFileExcerpt     `json:"inputs"`
	Outputs       []PreviewOutput       `json:"outputs"`
	Relationships []PreviewRelationship `json:"relationships"`
	// Kept is how many inputs would stay queued: rolled back, or waiting in a bin.
	Kept     int64                `json:"kept"`
	State    []PreviewStateChange `json:"state"`
	Counters map[string]int64     `json:"counters,omitempty"`
	Log      []PreviewLogLine     `json:"log"`
	// LogSkipped is how many more lines there were.
	LogSkipped int `json:"logSkipped,omitempty"`
}

// ValidationProblem is one reason why a component cannot run.
type ValidationProblem struct {
	Property string `json:"property,omitempty"`
	Message  string `json:"message"`
}

// PreviewOutput is a FlowFile that a previewed processor sent on.
type PreviewOutput struct {
	Relationship string `json:"relationship"`
	FlowFileExcerpt
}

// PreviewRelationship is all that went to one relationship, listed among the outputs or not.
type PreviewRelationship struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
}

// PreviewStateChange is one key of a processor's state. A missing side means that the key is absent.
type PreviewStateChange struct {
	Scope  string  `json:"scope"`
	Key    string  `json:"key"`
	Before *string `json:"before,omitempty"`
	After  *string `json:"after,omitempty"`
}

// PreviewLogLine is one line that a previewed processor logged.
type PreviewLogLine struct {
	Level   string            `json:"level"`
	Message string            `json:"message"`
	Fields  map[string]string `json:"fields,omitempty"`
}

// EvaluationRequest asks for the value of a property's text.
type EvaluationRequest struct {
	Expression string `json:"expression"`
	// GroupID names the group whose parameters it sees, by default the root.
	GroupID string `json:"groupId,omitempty"`
	// ProcessorID names a processor instead, whose group and local state it sees.
	ProcessorID string          `json:"processorId,omitempty"`
	FlowFile    *FlowFileSource `json:"flowFile,omitempty"`
	// As is "condition" for a text that must give true or false, or "text" for one in
	// which only parameters are filled in.
	As string `json:"as,omitempty"`
}

// Evaluation has either a value or an error.
type Evaluation struct {
	Value *string `json:"value,omitempty"`
	// Truncated means that Value is only the start.
	Truncated bool             `json:"truncated,omitempty"`
	Error     *ExpressionError `json:"error,omitempty"`
	// EnvironmentHidden means that the caller may not write in the group, so that variables read as null.
	EnvironmentHidden bool `json:"environmentHidden,omitempty"`
}

// ExpressionError says why an expression has no value.
type ExpressionError struct {
	Message string `json:"message"`
	// Syntax is set if it does not compile, and so fails on any FlowFile.
	Syntax bool `json:"syntax"`
	// Line and Column count characters from 1. They are missing if no one place is at fault.
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Function string `json:"function,omitempty"`
}

// ExpressionFunctions lists the functions of the Expression Language, family by family.
type ExpressionFunctions struct {
	Functions []ExpressionFunction `json:"functions"`
}

// ExpressionFunction is one function and its help.
type ExpressionFunction struct {
	Family string `json:"family"`
	Name   string `json:"name"`
	// Signature has optional arguments in brackets: substring(start, [end]).
	Signature string `json:"signature"`
	// Subject is the type that it applies to, or "none" if it starts an expression.
	Subject string `json:"subject"`
	Result  string `json:"result"`
	// Description is Markdown.
	Description string `json:"description"`
}
