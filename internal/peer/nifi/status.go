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
	Processors  []Activity   `json:"-"`
}

// Activity is what a processor has done in the last five minutes.
type Activity struct {
	ID, Name     string
	TaskCount    int
	FlowFilesOut int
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
	FlowFilesIn                 int // in the last five minutes
	Queued
}

type groupSnapshot struct {
	Status
	ConnectionStatusSnapshots   []struct{ ConnectionStatusSnapshot Connection }
	ProcessorStatusSnapshots    []struct{ ProcessorStatusSnapshot Activity }
	ProcessGroupStatusSnapshots []struct{ ProcessGroupStatusSnapshot groupSnapshot }
}

// addTo lists the connections and processors in and below the group.
func (g groupSnapshot) addTo(status *Status) {
	for _, c := range g.ConnectionStatusSnapshots {
		status.Connections = append(status.Connections, c.ConnectionStatusSnapshot)
	}
	for _, p := range g.ProcessorStatusSnapshots {
		status.Processors = append(status.Processors, p.ProcessorStatusSnapshot)
	}
	for _, child := range g.ProcessGroupStatusSnapshots {
		child.ProcessGroupStatusSnapshot.addTo(status)
	}
}

// Status returns the threads and queues in and below a group.
func (c *Client) Status(ctx context.Context, group string) (Status, error) {
	var reply struct {
		ProcessGroupStatus struct{ AggregateSnapshot groupSnapshot }
	}
	err := c.Get(ctx, "/flow/process-groups/"+group+"/status?recursive=true", &reply)
	snapshot := reply.ProcessGroupStatus.AggregateSnapshot
	snapshot.addTo(&snapshot.Status)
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
