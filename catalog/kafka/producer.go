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

	"runnel.example/runnel/component"
)

// windowMessages is the most that are under way at once. buffer.memory bounds their size.
const windowMessages = 16 << 10

// outgoing is a FlowFile on its way.
type outgoing struct {
	component.FlowFile
	// composed is set once all its messages are made.
	composed        bool
	made, confirmed int
	shares          []share
	firstShare      [1]share
	err             error
	// outage says that err is not this FlowFile's fault.
	outage bool
}

// share is how many of a FlowFile's messages go to a topic.
type share struct {
	topic string
	count int
}

func (f *outgoing) delivered() bool { return f.err == nil && f.composed && f.confirmed == f.made }

// message is what a FlowFile is cut into.
type message struct {
	topic      string
	key, value []byte
	headers    []kgo.RecordHeader
	// partition is anyPartition unless it is chosen.
	partition int32
	of        *outgoing
}

// producer sends the FlowFiles of one task. It makes a window of messages, sends them and waits
// for the answers, so a FlowFile of any size takes bounded memory. After an outage it starts
// afresh with a new client. That has the same transactional id, and so aborts what the old one
// has left open.
type producer struct {
	conn     *connection
	log      *slog.Logger
	options  []kgo.Opt
	composer *composer
	// With ordered, nothing is sent after a FlowFile that has failed.
	transactional, ordered bool

	client      *client
	topics      map[string]topicFacts
	headerNames nameFilter
	window      []message
	windowBytes int64
	records     []kgo.Record

	// Of the current attempt:
	outage    error
	anyFailed bool
}

type topicFacts struct {
	partitions int
	err        error
	learned    time.Time
}

func (p *producer) disconnect() {
	if p.client != nil {
		p.client.cancel() // it has nothing to say first
		p.client.close()
		p.client = nil
	}
}

// send leaves each FlowFile delivered or with an error. If ordered, those behind a failure may have neither.
func (p *producer) send(ctx context.Context, files []*outgoing) {
	for topic, facts := range p.topics {
		if facts.err != nil || time.Since(facts.learned) > p.conn.metadataAge {
			delete(p.topics, topic)
		}
	}
	for len(files) > 0 {
		again, err := p.attempt(ctx, files)
		if err != nil {
			p.disconnect()
			for _, f := range files {
				if f.err == nil && (p.transactional || !f.delivered()) {
					f.err, f.outage = err, true
				}
			}
		}
		files = again
	}
}

// attempt returns the FlowFiles to send again, after a transaction that another one has spoiled.
func (p *producer) attempt(ctx context.Context, files []*outgoing) (again []*outgoing, outage error) {
	if err := p.begin(ctx); err != nil {
		// As in NiFi, FlowFiles stay queued while no producer can be made.
		return nil, component.Retry(err)
	}
	p.outage, p.anyFailed = nil, false
	for _, f := range files {
		if p.outage != nil || p.ordered && p.anyFailed {
			break
		}
		err := p.composer.compose(ctx, p, f)
		if f.composed = err == nil; err != nil && p.outage == nil {
			p.fail(f, err)
		}
	}
	if p.flush(ctx); p.outage != nil || !p.transactional {
		return nil, p.outage
	}

	spoiled, behindFailure := false, false
	for _, f := range files {
		if f.delivered() && !behindFailure {
			again = append(again, f)
			continue
		}
		spoiled, behindFailure = spoiled || f.confirmed > 0, p.ordered
		f.composed = false
	}
	ctx, cancel := context.WithTimeout(ctx, p.conn.clientTimeout.Get())
	defer cancel()
	if err := p.client.EndTransaction(ctx, kgo.TransactionEndTry(!spoiled)); err != nil {
		return nil, fmt.Errorf("the transaction did not end: %w", p.client.explain(err))
	}
	if !spoiled {
		return nil, nil
	}
	for _, f := range again {
		*f = outgoing{FlowFile: f.FlowFile}
	}
	return again, nil
}

func (p *producer) begin(ctx context.Context) (err error) {
	if p.client == nil {
		if p.client, err = p.conn.open(p.log, p.options...); err != nil {
			return err
		}
		p.topics = map[string]topicFacts{}
	}
	if !p.transactional {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.conn.metadataWait.Get())
	defer cancel()
	if _, _, err = p.client.ProducerID(ctx); err == nil {
		err = p.client.BeginTransaction()
	}
	if err != nil {
		return fmt.Errorf("cannot begin a transaction: %w", p.client.explain(err))
	}
	return nil
}

func (p *producer) fail(f *outgoing, err error) {
	if p.anyFailed = true; f.err == nil {
		f.err = err
	}
}

// partitions also finds out, in bounded time and with a clear error, whether a topic can be sent to.
func (p *producer) partitions(ctx context.Context, topic string) (int, error) {
	facts, known := p.topics[topic]
	if !known {
		facts.partitions, facts.err = p.client.partitions(ctx, topic, true)
		if facts.err != nil && !isTopicError(facts.err) {
			p.outage = facts.err
		}
		facts.learned = time.Now()
		p.topics[topic] = facts
	}
	return facts.partitions, facts.err
}

// add puts a message in the window, which keeps its slices. An error ends the message's FlowFile.
func (p *producer) add(ctx context.Context, m message) error {
	f := m.of
	if f.shares == nil {
		f.shares = f.firstShare[:0]
	}
	i := slices.IndexFunc(f.shares, func(s share) bool { return s.topic == m.topic })
	if i < 0 {
		i, f.shares = len(f.shares), append(f.shares, share{topic: m.topic})
	}
	f.shares[i].count++
	f.made++
	p.window, p.windowBytes = append(p.window, m), p.windowBytes+int64(len(m.key)+len(m.value))
	if len(p.window) >= windowMessages || p.windowBytes >= int64(p.conn.bufferBytes) {
		p.flush(ctx)
	}
	if p.outage != nil {
		return p.outage
	}
	return f.err
}

func (p *producer) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, p.conn.deliveryTimeout)
	defer cancel()
	all := p.window
	p.transmit(ctx, all)
	clear(all)
	p.window, p.windowBytes = all[:0], 0
}

// transmit sends messages and notes what becomes of each. A broker rejects a whole batch for its
// size or for one message, so it sends those again in halves until the fault is found.
func (p *producer) transmit(ctx context.Context, messages []message) {
	messages = slices.DeleteFunc(messages, func(m message) bool { return m.of.err != nil })
	if len(messages) == 0 || p.outage != nil {
		return
	}
	failures := p.produce(ctx, messages)
	var suspects []message
	for i, m := range messages {
		switch err := failures[&p.records[i]]; {
		case err == nil:
			m.of.confirmed++
		case rejectsBatch(err) && len(messages) > 1:
			suspects = append(suspects, m)
		case rejectsBatch(err) || rejectsTopic(err):
			p.fail(m.of, &topicError{m.topic, err})
		case p.outage == nil:
			p.outage = err
		}
	}
	clear(p.records)
	half, failedBefore := len(suspects)/2, p.anyFailed
	if p.transmit(ctx, suspects[:half]); !p.ordered || p.anyFailed == failedBefore {
		p.transmit(ctx, suspects[half:])
	}
}

// produce returns the errors by the address in p.records of each message that has one.
func (p *producer) produce(ctx context.Context, messages []message) map[*kgo.Record]error {
	var answers sync.WaitGroup
	failures := map[*kgo.Record]error{}
	answer := func(r *kgo.Record, err error) { // the library calls it for one record at a time
		if err != nil {
			failures[r] = err
		}
		answers.Done()
	}
	answers.Add(len(messages))
	p.records = slices.Grow(p.records[:0], len(messages))[:len(messages)]
	now := time.Now()
	for i, m := range messages {
		p.records[i] = kgo.Record{Topic: m.topic, Partition: m.partition, Key: m.key, Value: m.value, Headers: m.headers, Timestamp: now}
		p.client.Produce(context.Background(), &p.records[i], answer)
	}
	// The library waits for ever to learn the fate of what an idempotent producer has sent.
	// Closing it fails what is left, and ends its use of the FlowFiles' memory.
	if err := p.client.Flush(ctx); err != nil {
		p.outage = fmt.Errorf("the messages were not confirmed: %w", p.client.explain(err))
		p.disconnect()
	}
	answers.Wait()
	return failures
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func rejectsBatch(err error) bool {
	return isAny(err, kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord, kerr.CorruptMessage, kerr.InvalidTimestamp)
}

func rejectsTopic(err error) bool {
	return isAny(err, kerr.TopicAuthorizationFailed, kerr.InvalidTopicException, kerr.UnsupportedCompressionType, kerr.UnsupportedForMessageFormat, kerr.PolicyViolation)
}
