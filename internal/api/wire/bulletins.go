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
