package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/zeebo/xxh3"

	"runnel.example/runnel/internal/peer/kafka"
	"runnel.example/runnel/internal/peer/nifi"
)

const kafkaPartitions = 4

// KafkaUser is who the flow logs in as.
func (flow) KafkaUser() string { return kafka.User }

// KafkaPassword is that user's.
func (flow) KafkaPassword() string { return kafka.Password }

// A relay runs a flow that copies one topic to another. arrived returns once all has.
type relay interface {
	relay(ctx context.Context, dir string, f flow, arrived func() error) (outcome, error)
}

func (r runnel) relay(ctx context.Context, dir string, f flow, arrived func() error) (outcome, error) {
	o, err := r.move(ctx, dir, f, 0)
	if err != nil {
		return o, err
	}
	return o, arrived()
}

func (n *nifiPeer) relay(ctx context.Context, dir string, f flow, arrived func() error) (outcome, error) {
	// A converted flow has no secrets, but NiFi keeps the values of a context that it has already.
	password := nifi.Object{"name": "password", "sensitive": true, "value": kafka.Password}
	if _, err := n.Create(ctx, "/parameter-contexts", nifi.Object{"name": f.Template, "parameters": []nifi.Object{{"parameter": password}}}); err != nil {
		return outcome{}, err
	}
	return n.run(ctx, dir, f, nil, func(outcome) error { return arrived() })
}

// kafkaRow has one broker for all sides.
type kafkaRow struct {
	options *options
	dir     string
	broker  *kafka.Broker
	// filled has the digest that each input topic must come to, by its number of messages.
	filled map[int]digest
}

func kafkaLine(o *options, s shape, amount func(nominal float64, side string) float64) line {
	row := &kafkaRow{options: o, filled: map[int]digest{}}
	return line{
		row: "kafka", name: "kafka", unit: "µs of CPU per message", isTime: true, sides: []string{sideRunnel, sideNiFi, sideNiFiSync}, nifi: "tasks=1",
		method: fmt.Sprintf("ConsumeKafka > UpdateAttribute > PublishKafka, with their defaults, which include transactions. Messages have %d bytes and a key, and each topic %d partitions. "+
			"The broker runs on the same cores, and its CPU time is not counted. Every key and value is checked.", s.Size, kafkaPartitions),
		input: func(_, side string) (*input, error) {
			messages := multiple(amount(1e6, side), binSize)
			return &input{units: float64(messages), about: number(float64(messages)) + " messages"}, nil
		},
		measure: row.measure, done: row.stop,
		targets: []target{faster(sideNiFi, 3)},
	}
}

func (k *kafkaRow) start(ctx context.Context) (err error) {
	if k.broker != nil {
		return nil
	}
	if k.dir == "" {
		if k.dir, err = os.MkdirTemp(k.options.dir, "bench-kafka-"); err != nil {
			return err
		}
	}
	k.broker, err = kafka.Start(ctx, k.dir, kafka.Options{Fast: true})
	return err
}

func (k *kafkaRow) stop() {
	if k.broker != nil {
		k.broker.Stop()
	}
	if err := os.RemoveAll(k.dir); err != nil {
		log.Print(err)
	}
}

func (d *digest) addMessage(key, value []byte) {
	d.add(int64(len(key)+len(value)), xxh3.HashSeed(value, xxh3.Hash(key)))
}

// fill makes the input topic, unless an earlier run has.
func (k *kafkaRow) fill(ctx context.Context, topic string, s shape, messages int) (want digest, err error) {
	if want, ok := k.filled[messages]; ok {
		return want, nil
	}
	if err := k.broker.Create(ctx, topic, kafkaPartitions); err != nil {
		return want, err
	}
	r := s.random()
	for first := 0; first < messages; first += binSize {
		batch := make([]*kgo.Record, binSize)
		for i := range batch {
			key := strconv.Itoa(first + i)
			batch[i] = &kgo.Record{Topic: topic, Partition: int32(i % kafkaPartitions), Key: []byte(key), Value: []byte(word(r, s.Size, s.Size))}
			want.addMessage([]byte(key+"-"+s.Word), batch[i].Value)
		}
		if err := k.broker.Send(ctx, batch...); err != nil {
			return want, err
		}
	}
	k.filled[messages] = want
	return want, nil
}

// measure copies the input again and again, until the duration is used.
func (k *kafkaRow) measure(ctx context.Context, t trial) (sample, error) {
	if err := k.start(ctx); err != nil {
		return sample{}, err
	}
	messages := int(t.input.units)
	f := flow{shape: t.shape, Template: "kafka", Port: k.broker.Port(), In: fmt.Sprint("in-", messages)}
	want, err := k.fill(ctx, f.In, t.shape, messages)
	if err != nil {
		return sample{}, err
	}
	var sum outcome
	passes := 0
	for ; passes == 0 || sum.elapsed < t.duration; passes++ {
		o, err := k.pass(ctx, t, f, want)
		if err != nil {
			return sample{}, err
		}
		sum.elapsed += o.elapsed
		sum.add(o.usage)
	}
	s := rate(float64(passes*messages), sum)
	s.Detail = fmt.Sprintf("%d × %s, at %s a second", passes, t.input.about, number(s.Value))
	s.Value = sum.CPUSeconds * 1e6 / s.Units
	return s, nil
}

func (k *kafkaRow) pass(ctx context.Context, t trial, f flow, want digest) (outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	f.Out = "out-" + rand.Text()
	if err := k.broker.Create(ctx, f.Out, kafkaPartitions); err != nil {
		return outcome{}, err
	}
	syncDisks()
	var got digest
	o, err := t.engine.(relay).relay(ctx, t.dir, f, func() error {
		return k.broker.Each(ctx, f.Out, int(want.Parts), func(r *kgo.Record) { got.addMessage(r.Key, r.Value) })
	})
	if err == nil && got != want {
		err = fmt.Errorf("wrong output: %+v, want %+v", got, want)
	}
	return o, errors.Join(err, k.broker.Delete(ctx, f.Out))
}
