package service

import (
	"context"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// NiFi's names for the services that look values up. One that provides either of the
// last two provides the first too.
const (
	LookupAPI       = "org.apache.nifi.lookup.LookupService"
	StringLookupAPI = "org.apache.nifi.lookup.StringLookupService"
	RecordLookupAPI = "org.apache.nifi.lookup.RecordLookupService"
)

// The kinds of the properties that refer to them.
var (
	Lookup       = component.ServiceOf[Finder](LookupAPI)
	StringLookup = component.ServiceOf[StringFinder](StringLookupAPI)
	RecordLookup = component.ServiceOf[RecordFinder](RecordLookupAPI)
)

// Coordinates say what to look up. Their names differ, and their values keep their
// kinds, so that a database can bind them.
type Coordinates []record.Entry

// Get returns the value of a name, which is missing if there is none.
func (c Coordinates) Get(name string) record.Value {
	for i := range c {
		if c[i].Key == name {
			return c[i].Value
		}
	}
	return record.Value{}
}

// Finder looks values up. It is safe for concurrent use.
type Finder interface {
	// RequiredKeys names the coordinates that Find needs. Validation asks before the service has started.
	RequiredKeys() []string
	// Find returns a missing value if nothing is there, and an error if it cannot tell. An error
	// made with [component.Retry] keeps the FlowFile in its queue.
	//
	// The caller uses the coordinates again, so Find clones what it keeps. Nobody may change the
	// result, so either side may keep it. attributes are those of the FlowFile, and may be nil.
	Find(ctx context.Context, at Coordinates, attributes expression.Attributes) (record.Value, error)
}

// StringFinder is a [Finder] whose results are strings.
type StringFinder interface {
	Finder
	// FindsStrings does nothing but mark the type.
	FindsStrings()
}

// RecordFinder is a [Finder] whose results are records.
type RecordFinder interface {
	Finder
	// FindsRecords does nothing but mark the type.
	FindsRecords()
}
