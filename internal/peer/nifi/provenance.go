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
	q, err := c.query(ctx, "/provenance", "provenance", request, "?summarize=false&incrementalResults=false")
	return q.Results.ProvenanceEvents, err
}

// Lineage returns how many events a FlowFile's lineage has.
func (c *Client) Lineage(ctx context.Context, uuid string) (events int, err error) {
	q, err := c.query(ctx, "/provenance/lineage", "lineage", Object{"lineageRequestType": "FLOWFILE", "uuid": uuid}, "")
	for _, node := range q.Results.Nodes {
		if node.Type == "EVENT" {
			events++
		}
	}
	return events, err
}

type query struct {
	ID       string
	Finished bool
	Results  struct {
		ProvenanceEvents []Event
		Nodes            []struct{ Type string }
		Errors           []string
	}
}

// query submits a request, polls it often enough to time it, and deletes it.
func (c *Client) query(ctx context.Context, path, key string, request Object, options string) (query, error) {
	var reply map[string]query
	err := c.Post(ctx, path, Object{key: Object{"request": request}}, &reply)
	if err != nil {
		return query{}, err
	}
	path += "/" + reply[key].ID
	for err == nil && !reply[key].Finished {
		time.Sleep(time.Millisecond)
		err = c.Get(ctx, path+options, &reply)
	}
	if failures := reply[key].Results.Errors; len(failures) > 0 {
		err = fmt.Errorf("%s: %v", path, failures)
	}
	return reply[key], errors.Join(err, c.Delete(ctx, path, nil))
}
