package kafka

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"
)

// The one user.
const (
	User     = "runnel"
	Password = "runnel-test-4711"
)

const pause = 20 * time.Millisecond

// Cluster sets up and inspects a broker, or a stand-in for one, that takes the user with PLAIN.
type Cluster struct {
	port  int
	admin func() *kgo.Client
}

// At returns the cluster at a port of the loopback address.
func At(port int) *Cluster {
	c := &Cluster{port: port}
	c.admin = sync.OnceValue(func() *kgo.Client { return c.Client() })
	return c
}

// Port is that of the broker.
func (c *Cluster) Port() int { return c.port }

// Address is for bootstrap.servers.
func (c *Cluster) Address() string { return fmt.Sprint("127.0.0.1:", c.port) }

// Close ends its connections.
func (c *Cluster) Close() { c.admin().Close() }

// Client returns a new client, which sends each message to the partition that it names.
func (c *Cluster) Client(options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(c.Address()), kgo.SASL(plain.Auth{User: User, Pass: Password}.AsMechanism()), kgo.DisableClientMetrics(),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerBatchCompression(kgo.NoCompression()), kgo.ProducerLinger(0), kgo.UnknownTopicRetries(100),
		kgo.MetadataMinAge(pause), kgo.RetryBackoffFn(func(int) time.Duration { return pause }), kgo.RequestRetries(500),
	}, options...)...)
	if err != nil {
		panic(err) // only options can be wrong
	}
	return client
}

// coordinates fails until the broker serves groups and transactions, whose topics it makes on demand.
func (c *Cluster) coordinates(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	client := c.Client(kgo.TransactionalID("readiness"), kgo.RequestRetries(0))
	defer client.Close()
	if _, _, err := client.ProducerID(ctx); err != nil {
		return err
	}
	_, err := c.Committed(ctx, "readiness", "readiness")
	return err
}

// Create makes a topic unless it exists, and waits until it can be used. settings are pairs of name and value.
func (c *Cluster) Create(ctx context.Context, topic string, partitions int32, settings ...string) error {
	request, wanted := kmsg.NewPtrCreateTopicsRequest(), kmsg.NewCreateTopicsRequestTopic()
	wanted.Topic, wanted.NumPartitions, wanted.ReplicationFactor = topic, partitions, 1
	for i := 0; i < len(settings); i += 2 {
		wanted.Configs = append(wanted.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: settings[i], Value: &settings[i+1]})
	}
	request.Topics = append(request.Topics, wanted)
	response, err := request.RequestWith(ctx, c.admin())
	if err == nil {
		err = kerr.ErrorForCode(response.Topics[0].ErrorCode)
	}
	if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
		return err
	}
	for ; ; time.Sleep(pause) {
		if _, err := c.Ends(ctx, topic); !kerr.IsRetriable(err) {
			return err
		}
	}
}

// Delete removes a topic.
func (c *Cluster) Delete(ctx context.Context, topic string) error {
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.TopicNames, request.Topics = []string{topic}, []kmsg.DeleteTopicsRequestTopic{{Topic: &topic}}
	response, err := request.RequestWith(ctx, c.admin())
	if err != nil {
		return err
	}
	return kerr.ErrorForCode(response.Topics[0].ErrorCode)
}

// Send returns once the broker has the messages.
func (c *Cluster) Send(ctx context.Context, messages ...*kgo.Record) error {
	return c.admin().ProduceSync(ctx, messages...).FirstErr()
}

// Ends returns the offset after the last message of each partition, committed or not.
func (c *Cluster) Ends(ctx context.Context, topic string) ([]int64, error) {
	described := kmsg.NewPtrMetadataRequest()
	described.Topics = []kmsg.MetadataRequestTopic{{Topic: &topic}}
	metadata, err := described.RequestWith(ctx, c.admin())
	if err == nil {
		err = kerr.ErrorForCode(metadata.Topics[0].ErrorCode)
	}
	if err != nil {
		return nil, err
	}
	ends, request := make([]int64, len(metadata.Topics[0].Partitions)), kmsg.NewPtrListOffsetsRequest()
	request.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: topic}}
	for i := range ends {
		p := kmsg.NewListOffsetsRequestTopicPartition()
		p.Partition, p.Timestamp = int32(i), -1
		request.Topics[0].Partitions = append(request.Topics[0].Partitions, p)
	}
	response, err := request.RequestWith(ctx, c.admin())
	if err != nil {
		return nil, err
	}
	for _, p := range response.Topics[0].Partitions {
		if ends[p.Partition] = p.Offset; p.ErrorCode != 0 {
			return nil, kerr.ErrorForCode(p.ErrorCode)
		}
	}
	return ends, nil
}

// Committed returns the sum of a group's offsets in a topic.
func (c *Cluster) Committed(ctx context.Context, group, topic string) (sum int64, err error) {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group = group
	response, err := request.RequestWith(ctx, c.admin())
	if err != nil {
		return 0, err
	}
	for _, found := range response.Topics {
		for _, p := range found.Partitions {
			if found.Topic == topic {
				sum += max(p.Offset, 0)
			}
		}
	}
	if response.ErrorCode == kerr.GroupIDNotFound.Code {
		return 0, nil
	}
	return sum, kerr.ErrorForCode(response.ErrorCode)
}

// Each visits a topic's committed messages, to its end. It waits until there have been at least so many.
func (c *Cluster) Each(ctx context.Context, topic string, atLeast int, visit func(*kgo.Record)) error {
	client := c.Client(kgo.ConsumeTopics(topic), kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(), kgo.FetchMaxWait(100*time.Millisecond))
	defer client.Close()
	next, seen := map[int32]int64{}, 0
	for {
		ends, err := c.Ends(ctx, topic)
		if err != nil {
			return err
		}
		behind := seen < atLeast
		for p, end := range ends {
			behind = behind || next[int32(p)] < end
		}
		if !behind {
			return nil
		}
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		for r := range fetches.RecordsAll() {
			if next[r.Partition] = r.Offset + 1; !r.Attrs.IsControl() {
				seen++
				visit(r)
			}
		}
	}
}
