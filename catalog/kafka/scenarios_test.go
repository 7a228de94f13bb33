package kafka_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/kafka"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	peer "runnel.example/runnel/internal/peer/kafka"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// scene is a test with a topic of its own, and a group of the same name.
type scene struct {
	*testing.T
	cluster *peer.Cluster
	topic   string
	sent    int
}

func newScene(t *testing.T, cluster *peer.Cluster) *scene {
	return &scene{T: t, cluster: cluster, topic: "t" + strings.ToLower(rand.Text()[:15])}
}

func playScenarios(t *testing.T, cluster *peer.Cluster) {
	for name, play := range map[string]func(*scene){
		"rebalancing":                 func(s *scene) { rebalancing(s, "RangeAssignor") },
		"cooperative rebalancing":     func(s *scene) { rebalancing(s, "CooperativeStickyAssignor") },
		"reading ahead":               readingAhead,
		"a rollback":                  rollback,
		"starting at the latest":      startingAtTheLatest,
		"starting nowhere":            startingNowhere,
		"deleted messages":            deletedMessages,
		"not committing":              notCommitting,
		"aborted messages":            abortedMessages,
		"a new topic that matches":    newTopic,
		"a large FlowFile that fails": largeFlowFileFails,
		"several tasks":               severalTasks,
		"a binary key":                binaryKey,
		"verification":                verification,
	} {
		t.Run(name, func(t *testing.T) { play(newScene(t, cluster)) })
	}
}

func (s *scene) create(partitions int32, settings ...string) {
	must(s.T, s.cluster.Create(s.Context(), s.topic, partitions, settings...))
}

// send sends numbered messages to the partitions in turn.
func (s *scene) send(count, partitions int) {
	var messages []*kgo.Record
	for range count {
		s.sent++
		messages = append(messages, &kgo.Record{Topic: s.topic, Partition: int32(s.sent % partitions), Value: []byte(strconv.Itoa(s.sent))})
	}
	if err := s.cluster.Send(s.Context(), messages...); err != nil {
		s.Error(err)
	}
}

func (s *scene) connect(run *componenttest.Run, more ...string) *componenttest.Run {
	return run.Service(serviceRef, kafka.Kafka3ConnectionService, append([]string{
		"bootstrap.servers", s.cluster.Address(), "security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.username", peer.User, "sasl.password", peer.Password,
		"heartbeat.interval.ms", "100", "max.block.ms", "1 min", "ack.wait.time", "1 min",
	}, more...)...)
}

// consumer and publisher take properties of the service.
func (s *scene) consumer(more ...string) *componenttest.Run {
	return s.connect(componenttest.New(s, kafka.ConsumeKafka, "Group ID", s.topic, "Topics", s.topic, "auto.offset.reset", "earliest"), more...)
}

func (s *scene) publisher(more ...string) *componenttest.Run {
	return s.connect(componenttest.New(s, kafka.PublishKafka, "Topic Name", s.topic), more...)
}

func drained(run *componenttest.Run) (contents []string) {
	run.Drain()
	for _, f := range run.All("success") {
		contents = append(contents, string(f.Bytes))
	}
	return contents
}

func (s *scene) want(got []string, want ...string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Errorf("got %.300s, want %.300s", fmt.Sprintf("%d: %q", len(got), got), fmt.Sprintf("%d: %q", len(want), want))
	}
}

func (s *scene) wantCommitted(want int64) {
	s.Helper()
	got, err := s.cluster.Committed(s.Context(), s.topic, s.topic)
	if err != nil || got != want {
		s.Errorf("the group's offsets come to %d, not %d: %v", got, want, err)
	}
}

func (s *scene) lines() []string {
	lines, err := s.cluster.Lines(s.Context(), s.topic)
	must(s.T, err)
	return lines
}

// A second consumer joins while messages flow, and later the first leaves.
func rebalancing(s *scene, assignor string) {
	const partitions = 4
	s.create(partitions)
	tuning := []string{"partition.assignment.strategy", "org.apache.kafka.clients.consumer." + assignor, "max.poll.records", "50"}
	runs, got := []*componenttest.Run{s.consumer(tuning...), s.consumer(tuning...)}, make([][]string, 2)
	round := func(members ...int) {
		var all sync.WaitGroup
		all.Go(func() {
			for range 10 {
				s.send(40, partitions)
			}
		})
		for _, i := range members {
			all.Go(func() { got[i] = append(got[i], drained(runs[i])...) })
		}
		all.Wait()
	}
	round(0)
	for len(got[1]) == 0 && !s.Failed() {
		round(0, 1)
	}
	// What the first has read ahead must go to the second.
	round(1)
	runs[0].Stop()
	for s.sent > len(got[0])+len(got[1]) && !s.Failed() {
		if got[1] = append(got[1], drained(runs[1])...); s.hasCommitted(s.sent) {
			break
		}
	}
	var want []string
	for n := range s.sent {
		want = append(want, strconv.Itoa(n+1))
	}
	s.want(slices.Sorted(slices.Values(slices.Concat(got...))), slices.Sorted(slices.Values(want))...)
}

func (s *scene) hasCommitted(count int) bool {
	got, err := s.cluster.Committed(s.Context(), s.topic, s.topic)
	must(s.T, err)
	return got >= int64(count)
}

func readingAhead(s *scene) {
	s.create(1)
	s.send(2, 1)
	run := s.consumer()
	s.want(drained(run), "1", "2")
	// The processor is not run again, as under back pressure, but its client fetches these.
	s.send(2, 1)
	time.Sleep(300 * time.Millisecond)
	run.Stop()
	s.wantCommitted(2)
	s.want(drained(run), "3", "4")
	if got := run.Counter("Records Received from " + s.topic); got != 2 {
		s.Errorf("counted %d", got)
	}
}

// faltering is a reader that fails in a way that may pass, until it is mended.
type faltering struct {
	record.ReaderFactory
	mended atomic.Bool
}

func (f *faltering) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	if text, _ := io.ReadAll(in.Open()); strings.Contains(string(text), "2") && !f.mended.Load() {
		return nil, component.Retry(errors.New("the registry is down"))
	}
	return f.ReaderFactory.NewReader(ctx, in, opts)
}

func rollback(s *scene) {
	s.create(1)
	for n := range 3 {
		must(s.T, s.cluster.Send(s.Context(), &kgo.Record{Topic: s.topic, Value: fmt.Appendf(nil, `{"n":%d}`, n)}))
	}
	reader := &faltering{ReaderFactory: recordtest.Reader(s, jsonrecord.JsonTreeReader)}
	run := s.consumer("max.poll.records", "2").Set("Processing Strategy", "RECORD").Service("Record Writer", jsonrecord.JsonRecordSetWriter).
		Service("Record Reader", component.Service("test.Faltering", "", func(spec *component.Spec) record.ReaderFactory {
			spec.Provides(service.RecordReaderAPI)
			return reader
		}))
	s.want(drained(run), `[{"n":0},{"n":1}]`)
	wantText(s.T, run.Logs(), "the registry is down")
	for !s.hasCommitted(2) {
		time.Sleep(20 * time.Millisecond)
	}
	s.wantCommitted(2)
	reader.mended.Store(true)
	s.want(drained(run), `[{"n":2}]`)
	run.Stop()
	s.wantCommitted(3)
}

// What comes while the consumer is stopped is read, though it had read nothing before.
func startingAtTheLatest(s *scene) {
	s.create(2)
	s.send(2, 2)
	run := s.consumer().Set("auto.offset.reset", "latest")
	s.want(drained(run))
	run.Stop()
	s.send(1, 2)
	s.want(drained(run), "3")
}

func startingNowhere(s *scene) {
	s.create(1)
	s.send(1, 1)
	run := s.consumer().Set("auto.offset.reset", "none")
	s.want(drained(run))
	wantText(s.T, run.Logs(), "auto.offset.reset is none")
}

func deletedMessages(s *scene) {
	s.create(1)
	s.send(1, 1)
	run := s.consumer()
	s.want(drained(run), "1")
	run.Stop()
	s.send(4, 1)
	client, request := s.cluster.Client(), kmsg.NewPtrDeleteRecordsRequest()
	defer client.Close()
	request.Topics = []kmsg.DeleteRecordsRequestTopic{{Topic: s.topic, Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Offset: 4}}}}
	response, err := request.RequestWith(s.Context(), client)
	must(s.T, err)
	must(s.T, kerr.ErrorForCode(response.Topics[0].Partitions[0].ErrorCode))
	s.want(drained(run), "5")
	wantText(s.T, run.Logs(), "deleted messages that the group had not read")
}

func notCommitting(s *scene) {
	s.create(1)
	s.send(1, 1)
	run := s.consumer().Set("Commit Offsets", "false")
	s.want(drained(run), "1")
	s.want(drained(run))
	run.Stop()
	s.wantCommitted(0)
	s.want(drained(run), "1")
}

func abortedMessages(s *scene) {
	s.create(1)
	client := s.cluster.Client(kgo.TransactionalID(s.topic))
	defer client.Close()
	for _, value := range []string{"aborted", "kept", "aborted"} {
		must(s.T, client.BeginTransaction())
		must(s.T, client.ProduceSync(s.Context(), &kgo.Record{Topic: s.topic, Value: []byte(value)}).FirstErr())
		must(s.T, client.EndTransaction(s.Context(), value == "kept"))
	}
	s.lines() // waits for the last marker
	run := s.consumer("max.poll.records", "1")
	s.want(drained(run), "kept")
	run.Stop()
	s.wantCommitted(6)
	s.want(drained(s.consumer("isolation.level", "read_uncommitted").Set("Group ID", s.topic+"-all")), "aborted", "kept", "aborted")
}

func newTopic(s *scene) {
	run := s.consumer("metadata.max.age.ms", "50").Set("Topic Format", "pattern").Set("Topics", s.topic+".*")
	s.want(drained(run))
	for _, want := range []string{"1", "2"} {
		s.topic += "x"
		s.create(1)
		s.send(1, 1)
		var got []string
		for got == nil && !s.Failed() {
			got = drained(run)
			time.Sleep(20 * time.Millisecond)
		}
		s.want(got, want)
	}
}

// Some of its messages are with the broker by the time that it fails.
func largeFlowFileFails(s *scene) {
	s.create(1)
	run := s.publisher("buffer.memory", "100").Set("Message Demarcator", ",").Set("max.request.size", "1 KB")
	// The engine's batches grow from one.
	for _, content := range []string{"a", "b", strings.Repeat("spoiled,", 50) + strings.Repeat("x", 2000), "c"} {
		run.Enqueue(content)
	}
	s.want(drained(run), "a", "b", "c")
	run.Next("failure").Reason("larger than the 1024 bytes").NoAttr("msg.count")
	s.want(s.lines(), "0|NULL|a", "0|NULL|b", "0|NULL|c")
}

// The topic is made on demand, and each task has transactions of its own.
func severalTasks(s *scene) {
	run := s.publisher().Tasks(3).Set("Transactional ID Prefix", "etl-").Set("compression.type", "snappy")
	var want []string
	for n := range 2000 {
		run.Enqueue(strconv.Itoa(n))
		want = append(want, "0|NULL|"+strconv.Itoa(n))
	}
	run.Drain()
	s.want(slices.Sorted(slices.Values(s.lines())), slices.Sorted(slices.Values(want))...)
}

func binaryKey(s *scene) {
	s.create(1)
	must(s.T, s.cluster.Send(s.Context(), &kgo.Record{Topic: s.topic, Key: []byte{0xff, 0}, Value: []byte("a"), Headers: []kgo.RecordHeader{{Key: "h", Value: []byte{0x80}}}}))
	in, out := s.consumer().Set("Header Name Pattern", "h"), s.publisher().Set("FlowFile Attribute Header Pattern", "h").Set("compression.type", "gzip")
	in.Drain()
	f := in.Next("success")
	out.Enqueue("b", "kafka.key", f.Attributes["kafka.key"], "h", f.Attributes["h"])
	out.Drain()
	s.want(s.lines(), "0|%FF%00|a|h=%80", "0|%FF%00|b|h=%80")
}

func verification(s *scene) {
	outcomes := func(run *componenttest.Run) string { return fmt.Sprint(run.Verify()) }
	wantText(s.T, outcomes(s.publisher()), "UNKNOWN_TOPIC_OR_PARTITION")
	if _, err := s.cluster.Ends(s.Context(), s.topic); !errors.Is(err, kerr.UnknownTopicOrPartition) {
		s.Errorf("verifying has made the topic: %v", err)
	}
	s.create(2)
	must(s.T, s.cluster.Send(s.Context(), &kgo.Record{Topic: s.topic, Value: []byte("{")}))
	wantText(s.T, outcomes(s.publisher()), "SUCCESSFUL Partitions in "+s.topic+": 2.")
	run := s.consumer().Set("Processing Strategy", "RECORD").Service("Record Reader", jsonrecord.JsonTreeReader).Service("Record Writer", jsonrecord.JsonRecordSetWriter)
	wantText(s.T, outcomes(run), `FAILED topic "`+s.topic+`", partition 0, offset 0`)
	s.wantCommitted(0)
}
