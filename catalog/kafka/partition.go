package kafka

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javastring"
)

// The values of partitioner.class.
const (
	roundRobin   = "org.apache.kafka.clients.producer.RoundRobinPartitioner"
	byKey        = "org.apache.kafka.clients.producer.internals.DefaultPartitioner"
	byExpression = "org.apache.nifi.processors.kafka.pubsub.Partitioners.ExpressionLanguagePartitioner"
)

// anyPartition leaves the choice to a message's key, or to chance.
const anyPartition = -1

var topicName = component.NewKind("topic", parseTopic)

func parseTopic(name string) (string, error) {
	const longest = 249
	illegal := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
	}
	if name == "" || name == "." || name == ".." || len(name) > longest || strings.ContainsFunc(name, illegal) {
		return "", fmt.Errorf("%.300q is not a topic's name, which has 1 to %d of the characters a-z, A-Z, 0-9, '.', '_' and '-'", name, longest)
	}
	return name, nil
}

// placement chooses partitions by the processor's properties.
type placement struct {
	class     *component.Property[string]
	partition *component.Expression[string]

	mu sync.Mutex
	// turns counts each topic's messages, for all tasks.
	turns map[string]int
}

func (p *placement) declare(s *component.Spec) {
	p.class = component.Prop(s, "partitioner.class", component.Choices(
		component.Choice{Value: roundRobin, Label: "RoundRobinPartitioner", Doc: "Each message goes to the next partition, whatever its key."},
		component.Choice{Value: byKey, Label: "DefaultPartitioner", Doc: "By the hash of its key, as in Kafka's Java client. Messages without one are spread in batches."},
		component.Choice{Value: byExpression, Label: "Expression Language Partitioner", Doc: "By Java's hash of the text of partition."},
	), "How a message's partition is chosen.").Default(byKey)
	p.partition = component.Expr(s, "partition", component.String,
		"With the Expression Language Partitioner, the text to hash. With the others, the number of the partition, or nothing to leave it to them.").Optional()
	p.turns = map[string]int{}
}

// wish is what a FlowFile says about its messages' partitions.
type wish struct {
	// number is anyPartition unless it names one.
	number int32
	hash   int64
}

func (p *placement) wishOf(f expression.Attributes) (wish, error) {
	text, err := p.partition.Eval(f)
	switch {
	case err != nil:
		return wish{}, err
	case p.class.Get() == byExpression:
		hash := int64(int32(javastring.Hash(text)))
		return wish{anyPartition, max(hash, -hash)}, nil
	case text == "":
		return wish{number: anyPartition}, nil
	}
	number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return wish{}, p.partition.Invalidf("%.100q is not the number of a partition", text)
	}
	return wish{number: int32(number)}, nil
}

// choose returns one of a topic's partitions, or anyPartition.
func (p *placement) choose(w wish, topic string, partitions int) (int32, error) {
	switch {
	case int(w.number) >= partitions:
		return 0, fmt.Errorf("topic %q has no partition %d; its last is %d", topic, w.number, partitions-1)
	case w.number != anyPartition || p.class.Get() == byKey:
		return w.number, nil
	case p.class.Get() == byExpression:
		return int32(w.hash % int64(partitions)), nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	turn := p.turns[topic] % partitions
	p.turns[topic] = turn + 1
	return int32(turn), nil
}

// partitioner is the library's copy of Java's default one, for the messages whose partition is not chosen yet.
type partitioner struct{ kgo.Partitioner }

func newPartitioner(conn *connection) partitioner {
	const stickyBytes = 64 << 10
	return partitioner{kgo.UniformBytesPartitioner(stickyBytes, conn.adaptive, !conn.ignoreKeys, nil)}
}

func (p partitioner) ForTopic(topic string) kgo.TopicPartitioner {
	return topicPartitioner{p.Partitioner.ForTopic(topic).(kgo.TopicBackupPartitioner)}
}

type topicPartitioner struct{ kgo.TopicBackupPartitioner }

func (p topicPartitioner) RequiresConsistency(r *kgo.Record) bool {
	return r.Partition != anyPartition || p.TopicBackupPartitioner.RequiresConsistency(r)
}

func (p topicPartitioner) PartitionByBackup(r *kgo.Record, partitions int, backup kgo.TopicBackupIter) int {
	if r.Partition != anyPartition {
		return int(r.Partition)
	}
	return p.TopicBackupPartitioner.PartitionByBackup(r, partitions, backup)
}
