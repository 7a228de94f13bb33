package nifi

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Search is a provenance query.
type Search struct {
	// Terms maps the ids of searchable fields to values.
	Terms map[string]string
	// Since and Until count in whole seconds, and may be zero.
	Since, Until time.Time
	Limit        int
}

// Event is a provenance event.
type Event struct {
	EventType, ComponentType string
	FlowFileUUID             string
	LineageDuration          int64 // in milliseconds
}

// SearchProvenance returns the events that match.
func (c *Client) SearchProvenance(ctx context.Context, s Search) ([]Event, error) {
	terms := Object{}
	for field, value := range s.Terms {
		terms[field] = Object{"value": value}
	}
	request := Object{"searchTerms": terms, "maxResults": s.Limit, "summarize": false, "incrementalResults": false}
	for name, t := range map[string]time.Time{"startDate": s.Since, "endDate": s.Until} {
		if !t.IsZero() {
			request[name] = t.UTC().Format("01/02/2006 15:04:05 MST")
		}
	}
	var reply struct {
		Provenance struct {
			ID       string
			Finished bool
			Results  struct {
				ProvenanceEvents []Event
				Errors           []string
			}
		}
	}
	if err := c.Post(ctx, "/provenance", Object{"provenance": Object{"request": request}}, &reply); err != nil {
		return nil, err
	}
	query := &reply.Provenance
	path := "/provenance/" + query.ID
	var err error
	for err == nil && !query.Finished {
		time.Sleep(time.Millisecond)
		err = c.Get(ctx, path+"?summarize=false&incrementalResults=false", &reply)
	}
	if len(query.Results.Errors) > 0 {
		err = fmt.Errorf("searching provenance: %v", query.Results.Errors)
	}
	return query.Results.ProvenanceEvents, errors.Join(err, c.Delete(ctx, path, nil))
}
