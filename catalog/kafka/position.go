package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Where to start in a partition for which the group has no usable offset.
const (
	fromEarliest = "earliest"
	fromLatest   = "latest"
	fromNowhere  = "none"
)

// The protocol asks for a partition's two ends by these timestamps.
const (
	logEnd   = -1
	logStart = -2
)

// unpositioned is the next offset of a partition that is assigned and not read yet.
const unpositioned = -1

// quietTime is how long a consumer waits for a message before it asks whether there are any.
const quietTime = 100 * time.Millisecond

func (m *membership) resetOffset() kgo.Offset {
	switch m.reset {
	case fromEarliest:
		return kgo.NewOffset().AtStart()
	case fromLatest:
		return kgo.NewOffset().AtEnd()
	}
	return kgo.NoResetOffset()
}

// position decides where to read new partitions from, given the group's offsets. It commits a
// starting point at once. Otherwise "latest" would be worked out anew after a rebalance or a
// restart, and pass over all that came in between.
func (m *member) position(_ context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	ctx, cancel := context.WithTimeout(m.Context(), m.conn.metadataWait.Get())
	defer cancel()
	var added []partition
	for topic, indexes := range offsets {
		for index := range indexes {
			added = append(added, partition{topic, index})
		}
	}
	// A partition that has no leader now must not hold up the others. The library positions it later.
	starts, _ := m.listOffsets(ctx, added, logStart)
	ends, _ := m.listOffsets(ctx, added, logEnd)
	chosen, next := map[string]map[int32]kgo.EpochOffset{}, map[partition]int64{}
	for _, p := range added {
		at := offsets[p.topic][p.index].EpochOffset().Offset
		start, hasStart := starts[p]
		end, hasEnd := ends[p]
		switch usable := at >= 0 && at >= start; {
		case !usable && m.reset == fromNowhere:
			return nil, fmt.Errorf("the group has no offset within partition %d of topic %q, and auto.offset.reset is none", p.index, p.topic)
		case !usable && hasStart && hasEnd:
			if at >= 0 {
				m.log.Warn("the cluster has deleted messages that the group had not read", "topic", p.topic, "partition", p.index, "count", start-at)
			}
			if at = end; m.reset == fromEarliest {
				at = start
			}
			if chosen[p.topic] == nil {
				chosen[p.topic] = map[int32]kgo.EpochOffset{}
			}
			offsets[p.topic][p.index], chosen[p.topic][p.index] = kgo.NewOffset().At(at), kgo.EpochOffset{Epoch: -1, Offset: at}
		}
		next[p] = max(at, 0)
	}
	if m.commits && len(chosen) > 0 {
		m.CommitOffsetsSync(ctx, chosen, m.committed)
	}
	m.change(func() { maps.Copy(m.next, next) })
	return offsets, nil
}

// listOffsets returns one end of each partition. After an error it has those that it could get.
func (m *member) listOffsets(ctx context.Context, partitions []partition, which int64) (map[partition]int64, error) {
	if len(partitions) == 0 {
		return nil, nil
	}
	request, byTopic := kmsg.NewPtrListOffsetsRequest(), map[string][]kmsg.ListOffsetsRequestTopicPartition{}
	if m.conn.isolation.Get() == readCommitted {
		request.IsolationLevel = 1
	}
	for _, p := range partitions {
		asked := kmsg.NewListOffsetsRequestTopicPartition()
		asked.Partition, asked.Timestamp = p.index, which
		byTopic[p.topic] = append(byTopic[p.topic], asked)
	}
	for topic, asked := range byTopic {
		request.Topics = append(request.Topics, kmsg.ListOffsetsRequestTopic{Topic: topic, Partitions: asked})
	}
	response, err := request.RequestWith(ctx, m)
	if response == nil {
		return nil, m.explain(err)
	}
	offsets := map[partition]int64{}
	for _, topic := range response.Topics {
		for _, p := range topic.Partitions {
			if p.ErrorCode == 0 {
				offsets[partition{topic.Topic, p.Partition}] = p.Offset
			} else {
				err = fmt.Errorf("topic %q, partition %d: %w", topic.Topic, p.Partition, kerr.ErrorForCode(p.ErrorCode))
			}
		}
	}
	return offsets, m.explain(err)
}

// awaitMessages returns true once there are some to take, and false once the cluster has said
// that there are none. So a run until idle ends only when the topics have been read to their ends,
// and a cluster that is down is noticed.
func (m *member) awaitMessages(ctx context.Context) (found bool, err error) {
	news := func() bool {
		found, err, m.problem = m.ready(), m.problem, nil
		return found || err != nil
	}
	wait := quietTime
	m.change(func() {
		if m.idle {
			wait = 0
		}
	})
	for began := time.Now(); !m.awaitFor(ctx, wait, news); wait = min(2*wait+quietTime, time.Second) {
		expected, err := m.expectsMessages(ctx)
		switch {
		case ctx.Err() != nil:
			return false, nil
		case err != nil || !expected:
			return false, err
		case time.Since(began) > m.conn.clientTimeout.Get():
			return false, m.stalled()
		}
	}
	return found, err
}

func (m *member) stalled() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.joined {
		return fmt.Errorf("the group %q has not let this consumer in yet", m.group)
	}
	return fmt.Errorf("the partitions have offsets beyond what was read, but no message has come for %v", m.conn.clientTimeout.Get())
}

func (m *member) expectsMessages(ctx context.Context) (expected bool, err error) {
	m.mu.Lock()
	joined, partitions := m.joined, slices.Collect(maps.Keys(m.next))
	m.mu.Unlock()
	if !joined {
		// The library keeps to itself why it does not get in.
		topics := m.GetConsumeTopics()
		for _, topic := range topics {
			if _, err = m.partitions(ctx, topic, m.conn.createTopics && m.topics != nil); err == nil || !isTopicError(err) {
				return true, err
			}
		}
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, m.conn.metadataWait.Get())
	defer cancel()
	ends, err := m.listOffsets(ctx, partitions, logEnd)
	m.change(func() {
		expected = !m.joined || len(m.queue) > m.taken
		for p, next := range m.next {
			end, asked := ends[p]
			expected = expected || !asked || next < end
		}
		m.idle = !expected
	})
	return expected, err
}

// follow has the member read exactly the topics given.
func (m *member) follow(topics []string) {
	old := m.GetConsumeTopics()
	m.AddConsumeTopics(without(topics, old)...)
	m.PurgeTopicsFromConsuming(without(old, topics)...)
}

func without(all, some []string) []string {
	slices.Sort(some)
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		_, found := slices.BinarySearch(some, name)
		return found
	})
}
