package wire

// RecordsRequest asks for a page of the records in some content.
type RecordsRequest struct {
	// FlowFile has the content, unless Tapped is the handle of a tap's sample.
	FlowFile FlowFileSource `json:"flowFile"`
	Tapped   string         `json:"tapped,omitempty"`
	// Format is avro, parquet or excel.
	Format string `json:"format"`
	// Sheet is a workbook's, by default the first. HeaderRow is the row that names its
	// columns, by default 1. With 0, no row does.
	Sheet     string `json:"sheet,omitempty"`
	HeaderRow *int64 `json:"headerRow,omitempty"`
	// Offset is how many records to pass over, and Limit the most to return.
	Offset *int64 `json:"offset,omitempty"`
	Limit  *int64 `json:"limit,omitempty"`
}

// Records is a page of records, with their schema.
type Records struct {
	Sheets []string     `json:"sheets,omitempty"`
	Sheet  string       `json:"sheet,omitempty"`
	Schema RecordSchema `json:"schema"`
	// Columns are the names of the first top-level fields, of which there are Width.
	Columns []string `json:"columns"`
	Width   int      `json:"width"`
	// Rows have a value for each column, but may end early where the rest are missing.
	Rows [][]RecordValue `json:"rows"`
	// Total is how many records there are, once the last has been reached.
	Total *int64 `json:"total,omitempty"`
	// Failure is why no more could be read after the rows.
	Failure string `json:"failure,omitempty"`
}

// RecordSchema lists fields depth first, each followed by those within it.
type RecordSchema struct {
	Name   string        `json:"name,omitempty"`
	Fields []RecordField `json:"fields"`
	// Truncated means that there are more fields than are listed.
	Truncated bool `json:"truncated,omitempty"`
}

// RecordField is one field of a schema.
type RecordField struct {
	Name string `json:"name"`
	// Depth is how many fields it lies within.
	Depth    int    `json:"depth"`
	Type     string `json:"type"`
	Nullable bool   `json:"nullable"`
	// Symbols are an enum's.
	Symbols []string `json:"symbols,omitempty"`
	Default *string  `json:"default,omitempty"`
}

// RecordValue is a value as text, so that no client rounds it. A record, an array or a map is JSON.
type RecordValue struct {
	// Kind is null, missing, or that of a type, such as long, decimal or record.
	Kind      string `json:"kind"`
	Text      string `json:"text,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}

// RecordTrialRequest asks what a processor's reader finds in a FlowFile, and what a text makes of that.
type RecordTrialRequest struct {
	ProcessorID string `json:"processorId"`
	// Reader refers to a reader service as a property does. Without one, the content is JSON.
	Reader   string         `json:"reader,omitempty"`
	FlowFile FlowFileSource `json:"flowFile"`
	// Path is a RecordPath, and Query is SQL over FLOWFILE. At most one is given, and it may have expressions.
	Path  string `json:"path,omitempty"`
	Query string `json:"query,omitempty"`
	// From is a RecordPath whose first field is what "." stands for in Path. By default that is the record.
	From string `json:"from,omitempty"`
}

// RecordTrial is the schema of a FlowFile, and the outcome of a path or a query.
type RecordTrial struct {
	// Schema is missing if the FlowFile cannot be read, and Unreadable then says why.
	Schema     *RecordSchema `json:"schema,omitempty"`
	Unreadable string        `json:"unreadable,omitempty"`
	// Selected has the first values that the path selects, in each of the first records.
	Selected []RecordSelection `json:"selected,omitempty"`
	// Result is the schema of what the query gives.
	Result *RecordSchema `json:"result,omitempty"`
	// Error is what is wrong with the path or the query.
	Error string `json:"error,omitempty"`
}

// RecordSelection is what a path selects in one record.
type RecordSelection struct {
	Values []RecordValue `json:"values"`
	Count  int           `json:"count"`
}

// RecordFunctions lists the functions of the languages for records, in order of name.
type RecordFunctions struct {
	RecordPath []RecordFunction `json:"recordPath"`
	SQL        []RecordFunction `json:"sql"`
	Jolt       []RecordFunction `json:"jolt"`
}

// RecordFunction is one function.
type RecordFunction struct {
	Name string `json:"name"`
	// Parameters is given for RecordPath, with the optional ones in brackets.
	Parameters string `json:"parameters,omitempty"`
}
