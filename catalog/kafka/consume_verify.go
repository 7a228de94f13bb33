package kafka

import (
	"context"
	"fmt"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// sampleMessages is the most that a verification reads.
const sampleMessages = 100

// withTopics lends a client that is in no group, and so changes nothing.
func (c *consumer) withTopics(ctx context.Context, use func(cl *client, topics []string) (string, error)) (string, error) {
	conn := c.connection.Get()
	cl, err := conn.open(nil, conn.readOptions()...)
	if err != nil {
		return "", err
	}
	defer cl.close()
	topics := c.names
	if c.pattern != nil {
		if topics, err = c.matchingTopics(ctx, cl); err != nil {
			return "", err
		} else if topics == nil {
			return "", component.Skip("No topic matches yet.")
		}
	}
	return use(cl, topics)
}

func (c *consumer) verifyTopics(ctx context.Context, _ expression.Attributes) (string, error) {
	return c.withTopics(ctx, func(cl *client, topics []string) (string, error) { return cl.describePartitions(ctx, topics...) })
}

func (cl *client) describePartitions(ctx context.Context, topics ...string) (string, error) {
	total := 0
	for _, topic := range topics {
		count, err := cl.partitions(ctx, topic, false)
		if err != nil {
			return "", err
		}
		total += count
	}
	return fmt.Sprintf("Partitions in %s: %d.", strings.Join(topics, ", "), total), nil
}

func (c *consumer) verifyRecords(ctx context.Context, _ expression.Attributes) (string, error) {
	if c.strategy.Get() != asRecords {
		return "", component.Skip("Messages are not read as records.")
	}
	return c.withTopics(ctx, func(cl *client, topics []string) (string, error) {
		cl.AddConsumeTopics(topics...)
		polling, cancel := context.WithTimeout(ctx, cl.conn.metadataWait.Get())
		defer cancel()
		var sample []*kgo.Record
		cl.PollRecords(polling, sampleMessages).EachRecord(func(r *kgo.Record) {
			if r.Value != nil {
				sample = append(sample, r)
			}
		})
		if sample == nil {
			return "", component.Skip("No message came.")
		}
		for _, r := range sample {
			if _, err := c.records.parse(ctx, &c.labels, r); err != nil {
				return "", fmt.Errorf("topic %q, partition %d, offset %d: %w", r.Topic, r.Partition, r.Offset, err)
			}
		}
		return fmt.Sprintf("Messages read as records: %d.", len(sample)), nil
	})
}
