package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// commitInterval is how often the offsets of what has become durable are sent to the cluster.
const commitInterval = 100 * time.Millisecond

// member is a consumer's place in its group. It reads ahead into one queue:
//
//	queue[:taken]  is in units of work that are not durable yet
//	queue[taken:]  waits
//
// Once a unit is durable its messages leave the queue, and only then are their offsets marked
// for the next commit. A rollback just lowers taken. Before partitions go to another member,
// taking stops, the open units end, the marks are committed and what waits is dropped, so the
// other member starts exactly where this one ended. As the queue is read in the background, back
// pressure holds up neither heartbeats nor a rebalance.
type member struct {
	*client
	membership
	// opened is closed once client is set. The library may call back before that.
	opened  chan struct{}
	stop    context.CancelFunc
	reading sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	queue   []*kgo.Record
	taken   int
	// bytes is the size of what waits.
	bytes int64
	// next has the partitions that are this member's, and the offset up to which each is read.
	next             map[partition]int64
	joined, revoking bool
	// idle is true if nothing has come since it was found to be up to date.
	idle    bool
	problem error
}

// membership is what a consumer asks of its group.
type membership struct {
	group, reset string
	topics       []string
	commits      bool
	// ahead is how much may wait in the queue.
	ahead amount
	// arrived is called when there is something to take or to report.
	arrived func()
}

type partition struct {
	topic string
	index int32
}

func partitionOf(r *kgo.Record) partition { return partition{r.Topic, r.Partition} }

// amount is a number of messages and their size.
type amount struct {
	count int
	bytes int64
}

func sizeOf(r *kgo.Record) int64 {
	size := len(r.Key) + len(r.Value)
	for _, h := range r.Headers {
		size += len(h.Key) + len(h.Value)
	}
	return int64(size)
}

// join starts to read. The cluster need not be up.
func join(conn *connection, log *slog.Logger, wanted membership) (m *member, err error) {
	m = &member{membership: wanted, opened: make(chan struct{}), next: map[partition]int64{}}
	m.changed.L = &m.mu
	options := append(conn.readOptions(),
		kgo.ConsumerGroup(m.group), kgo.ConsumeTopics(m.topics...), kgo.ConsumeResetOffset(m.resetOffset()),
		kgo.OnPartitionsAssigned(m.assigned), kgo.AdjustFetchOffsetsFn(m.position), kgo.OnPartitionsRevoked(m.revoked), kgo.OnPartitionsLost(m.lost),
		// Without this, a poll's messages could reach the queue after their partition has gone.
		kgo.BlockRebalanceOnPoll(),
		// A transaction's marker has an offset too. To pass it is to have no lag.
		kgo.KeepControlRecords())
	if m.commits {
		options = append(options, kgo.AutoCommitMarks(), kgo.AutoCommitInterval(commitInterval), kgo.AutoCommitCallback(m.committed))
	} else {
		options = append(options, kgo.DisableAutoCommit())
	}
	if conn.createTopics && m.topics != nil {
		options = append(options, kgo.AllowAutoTopicCreation())
	}
	if m.client, err = conn.open(log, options...); err != nil {
		return nil, err
	}
	close(m.opened)
	ctx, stop := context.WithCancel(context.Background())
	m.stop = stop
	m.reading.Go(func() { m.read(ctx) })
	return m, nil
}

func (c *connection) readOptions() []kgo.Opt {
	level := kgo.ReadUncommitted()
	if c.isolation.Get() == readCommitted {
		level = kgo.ReadCommitted()
	}
	return append([]kgo.Opt{kgo.FetchIsolationLevel(level)}, c.consumer...)
}

// leave commits what is durable, and gives the partitions up.
func (m *member) leave() {
	m.stop()
	m.reading.Wait()
	m.close()
}

// await is called with the lock held. It reports whether the condition held before the context ended.
func (m *member) await(ctx context.Context, condition func() bool) bool {
	if condition() {
		return true
	}
	defer context.AfterFunc(ctx, func() { m.change(func() {}) })()
	for ctx.Err() == nil {
		if m.changed.Wait(); condition() {
			return true
		}
	}
	return false
}

func (m *member) awaitFor(ctx context.Context, limit time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.await(ctx, condition)
}

func (m *member) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
	m.changed.Broadcast()
}

func (m *member) full() bool {
	return len(m.queue)-m.taken >= m.ahead.count || m.bytes >= m.ahead.bytes
}

func (m *member) ready() bool { return len(m.queue) > m.taken && !m.revoking }

func (m *member) read(ctx context.Context) {
	for ctx.Err() == nil {
		m.mu.Lock()
		m.await(ctx, func() bool { return !m.full() })
		m.mu.Unlock()
		fetches := m.PollRecords(ctx, m.ahead.count)
		m.change(func() { fetches.EachPartition(m.receive) })
		m.AllowRebalance()
		m.arrived()
	}
}

func (m *member) receive(p kgo.FetchTopicPartition) {
	switch {
	case p.Err == nil, errors.Is(p.Err, context.Canceled), kerr.IsRetriable(p.Err):
	case p.Topic == "":
		m.problem = p.Err
	default:
		m.problem = fmt.Errorf("topic %q, partition %d: %w", p.Topic, p.Partition, p.Err)
	}
	if len(p.Records) == 0 {
		return
	}
	for _, r := range p.Records {
		m.bytes += sizeOf(r)
	}
	m.queue, m.idle = append(m.queue, p.Records...), false
	m.next[partition{p.Topic, p.Partition}] = p.Records[len(p.Records)-1].Offset + 1
}

// take gives the next messages, and at least one if any waits. The caller must settle them or give them back.
func (m *member) take(limit amount) (batch []*kgo.Record, bytes int64) {
	m.change(func() {
		first := m.taken
		for ; m.ready() && m.taken-first < limit.count && bytes < limit.bytes; m.taken++ {
			bytes += sizeOf(m.queue[m.taken])
		}
		batch, m.bytes = m.queue[first:m.taken], m.bytes-bytes
	})
	return batch, bytes
}

// giveBack undoes the last take.
func (m *member) giveBack(count int, bytes int64) {
	m.change(func() { m.taken, m.bytes = m.taken-count, m.bytes+bytes })
}

// isOldest reports whether the last take is the only one open.
func (m *member) isOldest(batch []*kgo.Record) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.taken == len(batch)
}

// settle is told that the oldest take is durable.
func (m *member) settle(batch []*kgo.Record) {
	var lasts []*kgo.Record
	for i, r := range batch {
		if i+1 == len(batch) || partitionOf(batch[i+1]) != partitionOf(r) {
			lasts = append(lasts, r)
		}
	}
	if m.commits {
		m.MarkCommitRecords(lasts...)
	}
	m.change(func() {
		clear(m.queue[:len(batch)])
		m.queue, m.taken = m.queue[len(batch):], m.taken-len(batch)
	})
}

func (m *member) assigned(_ context.Context, _ *kgo.Client, added map[string][]int32) {
	<-m.opened
	m.change(func() {
		for topic, indexes := range added {
			for _, index := range indexes {
				m.next[partition{topic, index}] = unpositioned
			}
		}
		m.joined, m.idle = true, false
	})
}

func (m *member) revoked(ctx context.Context, cl *kgo.Client, gone map[string][]int32) {
	if m.lost(ctx, cl, gone); m.commits {
		m.complainOfCommit(m.CommitMarkedOffsets(ctx))
	}
}

func (m *member) lost(ctx context.Context, _ *kgo.Client, gone map[string][]int32) {
	<-m.opened
	m.change(func() {
		m.joined, m.revoking = false, true
		if !m.await(ctx, func() bool { return m.taken == 0 }) {
			return // the client is closing
		}
		for topic, indexes := range gone {
			for _, index := range indexes {
				delete(m.next, partition{topic, index})
			}
		}
		m.queue = slices.DeleteFunc(m.queue, func(r *kgo.Record) bool {
			_, kept := m.next[partitionOf(r)]
			if !kept {
				m.bytes -= sizeOf(r)
			}
			return !kept
		})
		m.revoking = false
	})
}

func (m *member) committed(_ *kgo.Client, _ *kmsg.OffsetCommitRequest, response *kmsg.OffsetCommitResponse, err error) {
	if err == nil {
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				// The commit before partitions go makes up for one that a rebalance has spoiled.
				if p.ErrorCode != 0 && p.ErrorCode != kerr.RebalanceInProgress.Code {
					err = kerr.ErrorForCode(p.ErrorCode)
				}
			}
		}
	}
	m.complainOfCommit(err)
}

func (m *member) complainOfCommit(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		m.log.Warn("the cluster could not be told which messages are safe, so some may come again", "error", err)
	}
}
