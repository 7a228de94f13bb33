package kafka

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// ConsumeKafka reads topics as a member of a consumer group.
var ConsumeKafka = component.Source(processors+"ConsumeKafka", "Reads messages from Kafka topics, as a member of a consumer group.", declareConsume).In(processorsNAR)

// The values of Processing Strategy.
const (
	oneEach    = "FLOW_FILE"
	demarcated = "DEMARCATOR"
	asRecords  = "RECORD"
)

const (
	// defaultRunBytes bounds a run, and what is read ahead, unless Max Uncommitted Size does.
	defaultRunBytes = 32 << 20
	// unitMessages is how many FlowFiles of one message each are made between two looks at back pressure.
	unitMessages = 128
)

type consumer struct {
	s          *component.Spec
	connection *component.Property[*connection]

	group, topicFormat, topics, reset, strategy *component.Property[string]
	commits                                     *component.Property[bool]
	runBytes                                    *component.Property[int64]
	gatherTime                                  *component.Property[time.Duration]

	labels  labels
	records recordStrategy
	bundles demarcatorStrategy
	success *component.Relationship

	// One of these says what to read.
	names   []string
	pattern *javaregex.Regexp

	member   *member
	stopped  context.Context
	searched time.Time
}

func declareConsume(s *component.Spec) component.SourceFunc {
	s.Tags("kafka", "consume", "subscribe", "topic", "record")
	s.Serial()
	c := &consumer{s: s, connection: declareConnection(s)}
	c.group = component.Prop(s, "Group ID", component.NonEmpty, "The consumer group. Its members share the partitions, and the cluster keeps its offsets.")
	c.topicFormat = component.Prop(s, "Topic Format", component.Choices(
		component.Choice{Value: "names", Doc: "Names, with commas between."},
		component.Choice{Value: "pattern", Doc: "A regular expression that a whole name must match."},
	), "What Topics holds.").Default("names")
	c.topics = component.Prop(s, "Topics", component.NonEmpty, "The topics to read.").Environment()
	c.reset = component.Prop(s, "auto.offset.reset", component.Choices(
		component.Choice{Value: fromEarliest, Doc: "At its oldest message."},
		component.Choice{Value: fromLatest, Doc: "After its newest message."},
		component.Choice{Value: fromNowhere, Doc: "Nowhere: it is an error."},
	), "Where to start in a partition for which the group has no offset.").Default(fromLatest)
	c.commits = component.Prop(s, "Commit Offsets", component.Bool, "Whether to tell the cluster how far the group has read. If not, each start and each rebalance goes back.").Default("true")
	c.runBytes = component.Prop(s, "Max Uncommitted Size", component.DataSize, "A run ends once its messages have this size. Unset, that is 32 MB.").Optional()
	c.gatherTime = component.Prop(s, "Max Uncommitted Time", component.Duration, "How long to gather messages that share a FlowFile.").Default("100 millis")

	l := &c.labels
	l.commits = c.commits
	l.pattern = component.Prop(s, "Header Name Pattern", component.Regex, "The headers whose whole name matches become attributes.").Optional()
	l.format = component.Prop(s, "Header Format", component.Choices(
		component.Choice{Value: "string", Label: "String", Doc: "As text in Header Encoding."},
		component.Choice{Value: keyAsHex, Label: "Hex Encoded", Doc: "Two hexadecimal digits for each byte."},
	), "How a header's value is spelled in an attribute or a record.").Default("string")
	l.charset = component.Prop(s, "Header Encoding", charset.Kind, "The character set of the headers' values.").Default("UTF-8").When(l.format, "string")
	c.strategy = component.Prop(s, "Processing Strategy", component.Choices(
		component.Choice{Value: oneEach, Doc: "Each message is a FlowFile."},
		component.Choice{Value: demarcated, Doc: "Messages of one partition are joined by Message Demarcator."},
		component.Choice{Value: asRecords, Doc: "Messages are read as records, and those of one partition and schema are written together."},
	), "How messages become FlowFiles.").Default(oneEach)
	l.prefix = component.Prop(s, "Header Name Prefix", component.NonEmpty, "Put before a header's name, so that it cannot replace another attribute.").Optional().When(c.strategy, oneEach)
	c.records.declareValues(s, c.strategy)
	l.keyEncoding = component.Prop(s, "Key Attribute Encoding", keyEncodings, "How a message's key is spelled in kafka.key.").Default(keyAsText)
	c.records.declareKeys(s)
	c.bundles.demarcator = component.Prop(s, "Message Demarcator", component.String, "Put between the messages of a FlowFile.").When(c.strategy, demarcated)
	c.bundles.byKey = component.Prop(s, "Separate By Key", component.Bool, "Whether only messages with the same key may share a FlowFile.").Default("false").When(c.bundles.demarcator)

	c.success = s.Relationship("success", "FlowFiles of one or more messages.")
	c.records.failure = s.Relationship("parse failure", "Messages that cannot be read or written as records, each unchanged in a FlowFile of its own.").
		When(func() bool { return c.strategy.Get() == asRecords })
	declareLabels(s)
	s.Details(prose.Markdown(
		"An offset is committed only after the FlowFiles of its message are durable. A crash gives a duplicate, never a loss. A stop or a rebalance gives neither.",
		"The processor has one task, and is one member of its group. It fetches from all brokers at once, and reads ahead while FlowFiles are being stored. To use more cores, add processors with the same Group ID.",
		testedAgainst))

	s.Validate(c.validate)
	s.Verify("Find the topics", c.verifyTopics)
	s.Verify("Read some records", c.verifyRecords)
	var release context.CancelFunc
	s.OnStart(func(context.Context) (err error) {
		c.member, err = join(c.connection.Get(), s.Log(), membership{
			group: c.group.Get(), reset: c.reset.Get(), topics: c.names, commits: c.commits.Get(), ahead: c.perRun(), arrived: s.Wake,
		})
		if err == nil {
			c.stopped, release = untilStopped(s, 0)
		}
		return err
	})
	s.OnStop(func() error {
		if c.member != nil {
			release()
			c.member.leave()
		}
		return nil
	})
	return c.pass
}

func (c *consumer) validate() (err error) {
	if c.runBytes.IsSet() && c.runBytes.Get() < 1 {
		return c.runBytes.Invalidf("must be above 0")
	}
	if c.topicFormat.Get() == "pattern" {
		if c.pattern, err = javaregex.Compile(strings.TrimSpace(c.topics.Get()), 0); err != nil {
			return c.topics.Invalidf("%v", err)
		}
		return nil
	}
	for name := range strings.SplitSeq(c.topics.Get(), ",") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if _, err := parseTopic(name); err != nil {
			return c.topics.Invalidf("%v", err)
		}
		c.names = append(c.names, name)
	}
	if c.names == nil {
		return c.topics.Invalidf("names no topic")
	}
	return nil
}

func (c *consumer) perRun() amount {
	return amount{c.connection.Get().pollRecords.Get(), cmp.Or(c.runBytes.Get(), defaultRunBytes)}
}

// matchingTopics returns those that the pattern selects, other than Kafka's own.
func (c *consumer) matchingTopics(ctx context.Context, cl *client) (topics []string, err error) {
	cluster, err := cl.describe(ctx, nil, false)
	if err != nil {
		return nil, err
	}
	for _, topic := range cluster.Topics {
		if topic.Topic == nil || topic.IsInternal {
			continue
		}
		if matches, err := c.pattern.Matches(*topic.Topic); err != nil {
			return nil, err
		} else if matches {
			topics = append(topics, *topic.Topic)
		}
	}
	return topics, nil
}

// await reports whether there are messages to take.
func (c *consumer) await(ctx context.Context) (bool, error) {
	ctx, cancel := either(ctx, c.stopped)
	defer cancel()
	m := c.member
	if c.pattern != nil && time.Since(c.searched) >= m.conn.metadataAge {
		topics, err := c.matchingTopics(ctx, m.client)
		if errors.Is(err, context.Canceled) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		m.follow(topics)
		c.searched = time.Now()
	}
	found, err := m.awaitMessages(ctx)
	if found && err == nil && c.strategy.Get() != oneEach {
		m.awaitFor(ctx, c.gatherTime.Get(), m.full)
	}
	return found, err
}

func (c *consumer) pass(ctx context.Context, out component.Emitter) error {
	left, found := c.perRun(), false
	for left.count > 0 && left.bytes > 0 {
		if !found {
			if more, err := c.await(ctx); err != nil || !more {
				return err
			}
		}
		limit := left
		if c.strategy.Get() == oneEach {
			limit.count = min(limit.count, unitMessages)
		}
		var took amount
		var made int
		if err := out.Do(func(s component.Session) (err error) {
			took, made, err = c.unit(ctx, s, limit)
			return err
		}); err != nil {
			return err
		}
		// Messages that make no FlowFile do not end a pass, which would look like the end of the topic.
		if found = found || made > 0; found {
			if took.count == 0 || c.strategy.Get() != oneEach {
				break
			}
			left = amount{left.count - took.count, left.bytes - took.bytes}
		}
	}
	return nil
}

// unit takes some messages, and returns how many FlowFiles it has made of them.
func (c *consumer) unit(ctx context.Context, s component.Session, limit amount) (took amount, made int, err error) {
	m := c.member
	batch, bytes := m.take(limit)
	if took = (amount{len(batch), bytes}); took.count == 0 {
		return took, 0, nil
	}
	settled := false
	s.OnRollback(func() {
		if !settled {
			m.giveBack(len(batch), bytes)
		}
	})
	messages := make([]*kgo.Record, 0, len(batch))
	for _, r := range batch {
		if !r.Attrs.IsControl() {
			messages = append(messages, r)
		}
	}
	out := &outlet{Session: s, conn: m.conn, labels: &c.labels, success: c.success}
	switch c.strategy.Get() {
	case oneEach:
		err = out.emitEach(messages)
	case demarcated:
		err = c.bundles.emit(out, messages)
	default:
		err = c.records.emit(ctx, out, messages)
	}
	if err != nil {
		return took, 0, err
	}
	out.count(messages)
	// With nothing to store there is nothing to wait for, and the pass may go on waiting for messages.
	if settled = out.made == 0 && m.isOldest(batch); settled {
		m.settle(batch)
	} else {
		s.AfterCommit(func() error {
			m.settle(batch)
			return nil
		})
	}
	return took, out.made, nil
}
