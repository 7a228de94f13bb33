package nifi

import (
	"context"
	"strings"
)

// Status is the state of a group and all below it.
type Status struct {
	ActiveThreads int `json:"activeThreadCount"`
	Queued
	Connections []Connection `json:"-"`
}

// Queued counts FlowFiles that wait in a connection or are being worked on.
type Queued struct {
	FlowFiles int   `json:"flowFilesQueued"`
	Bytes     int64 `json:"bytesQueued"`
}

// Connection is the state of one queue. Without a name of its own, it is named
// after its relationships.
type Connection struct {
	ID, Name                    string
	SourceName, DestinationName string
	Queued
}

type groupSnapshot struct {
	Status
	ConnectionStatusSnapshots   []struct{ ConnectionStatusSnapshot Connection }
	ProcessGroupStatusSnapshots []struct{ ProcessGroupStatusSnapshot groupSnapshot }
}

func (g groupSnapshot) connections() []Connection {
	var all []Connection
	for _, c := range g.ConnectionStatusSnapshots {
		all = append(all, c.ConnectionStatusSnapshot)
	}
	for _, child := range g.ProcessGroupStatusSnapshots {
		all = append(all, child.ProcessGroupStatusSnapshot.connections()...)
	}
	return all
}

// Status returns the threads and queues in and below a group.
func (c *Client) Status(ctx context.Context, group string) (Status, error) {
	var reply struct {
		ProcessGroupStatus struct{ AggregateSnapshot groupSnapshot }
	}
	err := c.Get(ctx, "/flow/process-groups/"+group+"/status?recursive=true", &reply)
	snapshot := reply.ProcessGroupStatus.AggregateSnapshot
	snapshot.Connections = snapshot.connections()
	return snapshot.Status, err
}

// Counter is one of the counters that processors keep.
type Counter struct {
	ID, Name string
	Context  string // "NAME (ID)" of a processor, or "All TYPE's" for the sum over a type
	Value    int64  `json:"valueCount"`
}

// Of reports whether the counter is that of the processor with the given id.
func (c Counter) Of(processor string) bool {
	return strings.HasSuffix(c.Context, "("+processor+")")
}

// Counters returns the counters of the whole NiFi.
func (c *Client) Counters(ctx context.Context) ([]Counter, error) {
	var reply struct {
		Counters struct {
			AggregateSnapshot struct{ Counters []Counter }
		}
	}
	err := c.Get(ctx, "/counters", &reply)
	return reply.Counters.AggregateSnapshot.Counters, err
}
