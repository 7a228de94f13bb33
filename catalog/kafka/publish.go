package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/google/uuid"
	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// PublishKafka sends FlowFiles to Kafka.
var PublishKafka = component.Sink(processors+"PublishKafka", "Sends FlowFiles to Kafka: each as one message, cut at a demarcator, or record by record.", declarePublish).In(processorsNAR)

const (
	allReplicas = "all"
	rollBack    = "Rollback"
)

type publisher struct {
	s          *component.Spec
	connection *component.Property[*connection]

	onFailure, acks, compression *component.Property[string]
	transactional                *component.Property[bool]
	idPrefix                     *component.Expression[string]

	composer
	success, failure *component.Relationship
	countAttribute   string

	// stopped ends when a stop has waited long enough for the cluster.
	stopped context.Context
	mu      sync.Mutex
	// idle has a producer for each task that is not at work, as a client has one transaction at a time.
	idle []*producer
}

var requestSize = component.Convert(component.DataSize, func(size int64) (int64, error) {
	if size < 512 || size > 512<<20 {
		return 0, errors.New("must be from 512 B to 512 MB")
	}
	return size, nil
})

func declarePublish(s *component.Spec) component.SinkFunc {
	s.Tags("kafka", "publish", "produce", "topic", "record")
	s.PerRun(500)
	p := &publisher{s: s, connection: declareConnection(s)}
	p.topic = component.Expr(s, "Topic Name", topicName, "The topic to send to.")
	p.onFailure = component.Prop(s, "Failure Strategy", component.Choices(
		component.Choice{Value: "Route to Failure", Doc: "It goes to failure."},
		component.Choice{Value: rollBack, Doc: "It keeps its place in the queue, and the processor yields. With one task, this keeps the order."},
	), "What becomes of a FlowFile that cannot be sent.").Default("Route to Failure")
	p.acks = component.Prop(s, "acks", component.Choices(
		component.Choice{Value: allReplicas, Label: "Guarantee Replicated Delivery", Doc: "Once all replicas that are in sync have it."},
		component.Choice{Value: "1", Label: "Guarantee Single Node Delivery", Doc: "Once the leader has it. It is lost if that broker then fails."},
		component.Choice{Value: "0", Label: "Best Effort", Doc: "Once it is written to the socket. It can be lost unnoticed."},
	), "When a message counts as sent.").Default(allReplicas)
	p.compression = component.Prop(s, "compression.type", component.OneOf("none", "gzip", "snappy", "lz4", "zstd"), "How batches of messages are compressed.").Default("none")
	p.largest = component.Prop(s, "max.request.size", requestSize, "The largest batch of messages before compression, and so the largest message.").Default("1 MB")
	p.transactional = component.Prop(s, "Transactions Enabled", component.Bool,
		"Whether FlowFiles are sent in transactions, so that consumers of committed messages see all of a FlowFile or nothing.").Default("true")
	p.idPrefix = component.Expr(s, "Transactional ID Prefix", component.String, "Put before the random id of each task's transactions. It is evaluated without a FlowFile.").
		Optional().When(p.transactional, "true")
	p.declare(s)
	p.success = s.Relationship("success", "FlowFiles whose messages the cluster has confirmed.")
	p.failure = s.Failure("failure", "FlowFiles that could not be sent, unchanged.")
	s.Reads(keyAttribute, "The key, unless a property gives one.")
	s.Reads(tombstoneAttribute, "If true, an empty FlowFile is sent as a message with no value.")
	p.countAttribute = s.Writes("msg.count", "The number of messages sent.")
	s.Details(prose.Markdown(
		"The FlowFiles that wait are sent together, in one transaction. One that the cluster rejects fails alone: the others are sent without it.",
		"While the cluster cannot be reached, FlowFiles go to failure after ´max.block.ms´, or after ´delivery.timeout.ms´ if they were under way. They stay queued instead if failure is terminated, or if no transaction could be begun.",
		testedAgainst))

	s.Validate(p.validate)
	s.Verify("Find the topic", p.verify)
	release := func() {}
	s.OnStart(func(context.Context) error {
		conn := p.connection.Get()
		if p.transactional.Get() && !conn.idempotent {
			return p.transactional.Invalidf("must be false, since the service sets enable.idempotence to false")
		}
		p.stopped, release = untilStopped(s, conn.ackWait.Get())
		return nil
	})
	s.OnStop(func() error {
		release()
		for _, idle := range p.idle {
			idle.disconnect()
		}
		return nil
	})
	return p.deliver
}

func (p *publisher) validate() error {
	if p.transactional.Get() && p.acks.Get() != allReplicas {
		return p.acks.Invalidf("must be %s while %s is true", allReplicas, p.transactional.Name())
	}
	return nil
}

func (p *publisher) verify(ctx context.Context, attributes expression.Attributes) (string, error) {
	topic, err := p.topic.Eval(attributes)
	if err != nil {
		return "", err
	}
	cl, err := p.connection.Get().open(nil)
	if err != nil {
		return "", err
	}
	defer cl.close()
	return cl.describePartitions(ctx, topic)
}

func (p *publisher) borrow() (*producer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		idle := p.idle[last]
		p.idle = p.idle[:last]
		return idle, nil
	}
	options, err := p.options()
	return &producer{
		conn: p.connection.Get(), log: p.s.Log(), options: options, composer: &p.composer,
		transactional: p.transactional.Get(), ordered: p.onFailure.Get() == rollBack,
	}, err
}

func (p *publisher) giveBack(done *producer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, done)
}

func (p *publisher) options() ([]kgo.Opt, error) {
	conn := p.connection.Get()
	codecs := map[string]kgo.CompressionCodec{
		"none": kgo.NoCompression(), "gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(), "lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
	}
	acks := map[string]kgo.Acks{allReplicas: kgo.AllISRAcks(), "1": kgo.LeaderAck(), "0": kgo.NoAck()}
	options := append([]kgo.Opt{
		kgo.AllowAutoTopicCreation(), kgo.RecordPartitioner(newPartitioner(conn)), kgo.ProduceRequestTimeout(conn.ackWait.Get()),
		kgo.RequiredAcks(acks[p.acks.Get()]), kgo.ProducerBatchCompression(codecs[p.compression.Get()]),
		kgo.ProducerBatchMaxBytes(int32(p.largest.Get())), kgo.BrokerMaxWriteBytes(int32(max(100<<20, 2*p.largest.Get()))),
	}, conn.producer...)
	switch {
	case p.transactional.Get():
		prefix, err := p.idPrefix.Eval(nil)
		return append(options, kgo.TransactionalID(prefix+uuid.NewString())), err
	case p.acks.Get() != allReplicas || !conn.idempotent:
		return append(options, kgo.DisableIdempotentWrite(), kgo.MaxProduceRequestsInflightPerBroker(int(max(conn.inFlight, 1)))), nil
	}
	return options, nil
}

func (p *publisher) deliver(ctx context.Context, batch []component.Parcel) error {
	sender, err := p.borrow()
	if err != nil {
		return component.Retry(err)
	}
	defer p.giveBack(sender)
	ctx, cancel := either(ctx, p.stopped)
	defer cancel()
	files, all := make([]outgoing, len(batch)), make([]*outgoing, len(batch))
	for i := range batch {
		files[i].FlowFile, all[i] = batch[i].FlowFile, &files[i]
	}
	sender.send(ctx, all)

	session, stuck := batch[0].Session(), false
	sent := receipts{conn: sender.conn, byTopic: map[string]int64{}}
	for i, f := range all {
		switch parcel := &batch[i]; {
		case f.delivered():
			parcel.Route = p.success
			parcel.Set(p.countAttribute, strconv.Itoa(f.confirmed))
			sent.add(f)
		case f.err == nil || stuck:
			parcel.Route = component.Requeue
		case sender.ordered || ctx.Err() != nil:
			parcel.Err, stuck = &component.Failure{Err: f.err, To: component.Requeue}, true
		case f.outage && !session.Connected(p.failure):
			parcel.Err = component.Retry(f.err)
		default:
			parcel.Err = f.err
		}
	}
	for topic, count := range sent.byTopic {
		session.Count("Messages Sent", count)
		session.Count("Messages Sent to "+topic, count)
	}
	return nil
}

// receipts reports what a batch has sent.
type receipts struct {
	conn    *connection
	byTopic map[string]int64
	// event is that of the last FlowFile, which is most often that of the next too.
	event component.Event
	share share
	total int
}

func (r *receipts) add(f *outgoing) {
	for _, s := range f.shares {
		if s != r.share || f.confirmed != r.total {
			r.share, r.total = s, f.confirmed
			r.event = component.Event{Type: component.Send, URI: r.conn.uri(s.topic), Details: fmt.Sprintf("Sent %d of %d records", s.count, f.confirmed)}
		}
		f.Report(r.event)
		r.byTopic[s.topic] += int64(s.count)
	}
}
