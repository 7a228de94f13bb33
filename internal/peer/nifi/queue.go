package nifi

import (
	"context"
	"errors"
	"fmt"
)

// FlowFile is a copy of a queued FlowFile.
type FlowFile struct {
	Attributes map[string]string
	Penalized  bool
	Content    []byte `json:"-"`
}

// MaxListed is the most FlowFiles that NiFi lists of one queue.
const MaxListed = 100

// ListQueue returns the uuids in a connection, in queue order. A queue longer
// than [MaxListed] is an error rather than a list cut short.
func (c *Client) ListQueue(ctx context.Context, connection string) ([]string, error) {
	listing, err := c.await(ctx, "/flowfile-queues/"+connection+"/listing-requests")
	if err != nil {
		return nil, err
	}
	if listing.QueueSize.ObjectCount > listing.MaxResults {
		return nil, fmt.Errorf("connection %s holds %d FlowFiles, and NiFi lists only %d", connection, listing.QueueSize.ObjectCount, listing.MaxResults)
	}
	uuids := make([]string, len(listing.FlowFileSummaries))
	for i, f := range listing.FlowFileSummaries {
		uuids[i] = f.UUID
	}
	return uuids, nil
}

// FlowFile fetches the attributes and content of a FlowFile, which stays queued.
func (c *Client) FlowFile(ctx context.Context, connection, uuid string) (FlowFile, error) {
	path := "/flowfile-queues/" + connection + "/flowfiles/" + uuid
	var reply struct {
		FlowFile struct {
			FlowFile
			Size int64
		}
	}
	err := c.Get(ctx, path, &reply)
	f := reply.FlowFile.FlowFile
	if err == nil && reply.FlowFile.Size > 0 {
		err = c.Get(ctx, path+"/content", &f.Content)
	}
	return f, err
}

// EmptyQueues drops every FlowFile in and below a group.
func (c *Client) EmptyQueues(ctx context.Context, group string) error {
	_, err := c.await(ctx, "/process-groups/"+group+"/empty-all-connections-requests")
	return err
}

// queueRequest is a listing or a drop, both of which NiFi runs in the background.
type queueRequest struct {
	ID                string
	Finished          bool
	FailureReason     string
	MaxResults        int
	QueueSize         struct{ ObjectCount int }
	FlowFileSummaries []struct{ UUID string }
}

// await submits a request, waits for its result and has NiFi forget it.
func (c *Client) await(ctx context.Context, path string) (queueRequest, error) {
	var request queueRequest
	reply := struct{ ListingRequest, DropRequest *queueRequest }{&request, &request}
	if err := c.Post(ctx, path, Object{}, &reply); err != nil {
		return request, err
	}
	path += "/" + request.ID
	err := Poll(ctx, path, func() (bool, error) {
		if request.Finished {
			return true, nil
		}
		err := c.Get(ctx, path, &reply)
		return request.Finished, err
	})
	if err == nil && request.FailureReason != "" {
		err = fmt.Errorf("%s: %s", path, request.FailureReason)
	}
	return request, errors.Join(err, c.Delete(ctx, path, nil))
}
