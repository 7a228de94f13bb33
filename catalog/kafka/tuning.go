package kafka

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/component"
)

// extensionPrefix starts the name of a property that is sent along with an OAuth token.
const extensionPrefix = "sasl_extension_"

// tuning is what the service's dynamic properties come to. They have the names and, but for
// metadata.max.age.ms and buffer.memory, the defaults of Kafka's Java client.
type tuning struct {
	common, consumer, producer []kgo.Opt
	extensions                 map[string]string

	metadataAge, firstBackoff, longestBackoff, deliveryTimeout time.Duration

	bufferBytes, inFlight                                       int32
	idempotent, ignoreKeys, adaptive, createTopics, anyHostName bool
}

func defaultTuning() tuning {
	return tuning{
		metadataAge: 30 * time.Second, firstBackoff: 100 * time.Millisecond, longestBackoff: time.Second, deliveryTimeout: 2 * time.Minute,
		bufferBytes: 8 << 20, idempotent: true, adaptive: true, createTopics: true,
		consumer: []kgo.Opt{kgo.Balancers(kgo.RangeBalancer(), kgo.CooperativeStickyBalancer()), kgo.RebalanceTimeout(5 * time.Minute), kgo.FetchMaxWait(500 * time.Millisecond)},
		producer: []kgo.Opt{kgo.TransactionTimeout(time.Minute)},
	}
}

type setter func(text string) error

// setters has each client property that can be set.
func (t *tuning) setters() map[string]setter {
	return map[string]setter{
		"client.id":                          option(&t.common, asText, kgo.ClientID),
		"connections.max.idle.ms":            option(&t.common, asMillis, kgo.ConnIdleTimeout),
		"enable.metrics.push":                only("false"),
		"metadata.max.age.ms":                field(&t.metadataAge, asMillis),
		"request.timeout.ms":                 option(&t.common, asMillis, kgo.RequestTimeoutOverhead),
		"retry.backoff.max.ms":               field(&t.longestBackoff, asMillis),
		"retry.backoff.ms":                   field(&t.firstBackoff, asMillis),
		"socket.connection.setup.timeout.ms": option(&t.common, asMillis, kgo.DialTimeout),

		"ssl.endpoint.identification.algorithm": field(&t.anyHostName, asNoIdentification),

		"buffer.memory":      field(&t.bufferBytes, asCount),
		"enable.idempotence": field(&t.idempotent, asBool),
		"delivery.timeout.ms": field(&t.deliveryTimeout, func(text string) (time.Duration, error) {
			d, err := asMillis(text)
			if err == nil && d < time.Second {
				return 0, errors.New("must be a second or more")
			}
			return d, err
		}),
		"linger.ms":               option(&t.producer, asMillis, kgo.ProducerLinger),
		"partitioner.ignore.keys": field(&t.ignoreKeys, asBool),
		"retries":                 option(&t.producer, asCount, func(n int32) kgo.Opt { return kgo.RecordRetries(int(n)) }),
		"transaction.timeout.ms":  option(&t.producer, asMillis, kgo.TransactionTimeout),

		"max.in.flight.requests.per.connection":    field(&t.inFlight, asCount),
		"partitioner.adaptive.partitioning.enable": field(&t.adaptive, asBool),

		"allow.auto.create.topics":      field(&t.createTopics, asBool),
		"client.rack":                   option(&t.consumer, asText, kgo.Rack),
		"enable.auto.commit":            only("false"),
		"fetch.max.bytes":               option(&t.consumer, asCount, kgo.FetchMaxBytes),
		"fetch.max.wait.ms":             option(&t.consumer, asMillis, kgo.FetchMaxWait),
		"fetch.min.bytes":               option(&t.consumer, asCount, kgo.FetchMinBytes),
		"group.instance.id":             option(&t.consumer, asText, kgo.InstanceID),
		"group.protocol":                only("classic"),
		"heartbeat.interval.ms":         option(&t.consumer, asMillis, kgo.HeartbeatInterval),
		"max.partition.fetch.bytes":     option(&t.consumer, asCount, kgo.FetchMaxPartitionBytes),
		"max.poll.interval.ms":          option(&t.consumer, asMillis, kgo.RebalanceTimeout),
		"partition.assignment.strategy": option(&t.consumer, asBalancers, func(all []kgo.GroupBalancer) kgo.Opt { return kgo.Balancers(all...) }),
		"session.timeout.ms":            option(&t.consumer, asMillis, kgo.SessionTimeout),
	}
}

func tunableNames() []string { return slices.Sorted(maps.Keys(new(tuning).setters())) }

// tune returns a problem for each property that cannot be honoured.
func (t *tuning) tune(properties []component.Entry[*component.Property[string]]) error {
	*t = defaultTuning()
	setters := t.setters()
	var problems []error
	for _, p := range properties {
		var err error
		if name, ok := strings.CutPrefix(p.Name, extensionPrefix); ok {
			if t.extensions == nil {
				t.extensions = map[string]string{}
			}
			t.extensions[name] = p.Value.Get()
		} else if set := setters[p.Name]; set != nil {
			err = set(strings.TrimSpace(p.Value.Get()))
		} else {
			err = component.NotSupported("this client property is not supported; the service's page lists those that are")
		}
		if err != nil {
			problems = append(problems, about(p.Name, err))
		}
	}
	// An idempotent producer keeps five requests in flight, in order.
	if t.idempotent && t.inFlight != 0 && t.inFlight != 5 {
		problems = append(problems, about("max.in.flight.requests.per.connection",
			component.NotSupported("another value than 5 is not supported unless enable.idempotence is false; the order is kept without it")))
	}
	if problems != nil {
		return errors.Join(problems...)
	}
	return kgo.ValidateOpts(slices.Concat(t.common, t.consumer, t.producer,
		[]kgo.Opt{kgo.MetadataMinAge(min(time.Second, t.metadataAge)), kgo.MetadataMaxAge(t.metadataAge), kgo.ConsumerGroup("any")})...)
}

// about makes an error a problem of one property.
func about(name string, err error) error {
	if p, ok := errors.AsType[*component.Problem](err); ok {
		return &component.Problem{Kind: p.Kind, Property: name, Message: p.Message}
	}
	return &component.Problem{Kind: component.Invalid, Property: name, Message: err.Error()}
}

// backoff doubles with each failure, give or take a fifth.
func (t *tuning) backoff(failures int) time.Duration {
	d := min(float64(t.firstBackoff)*math.Exp2(float64(min(max(failures-1, 0), 30))), float64(t.longestBackoff))
	return time.Duration(d * (0.8 + 0.4*rand.Float64()))
}

func field[T any](to *T, parse func(string) (T, error)) setter {
	return func(text string) (err error) {
		*to, err = parse(text)
		return err
	}
}

func option[T any, O kgo.Opt](to *[]kgo.Opt, parse func(string) (T, error), build func(T) O) setter {
	return func(text string) error {
		value, err := parse(text)
		if err == nil {
			*to = append(*to, build(value))
		}
		return err
	}
}

// only accepts the one value that says what Runnel does anyway.
func only(value string) setter {
	return func(text string) error {
		if !strings.EqualFold(text, value) {
			return component.NotSupported("another value than %s is not supported", value)
		}
		return nil
	}
}

func asText(text string) (string, error) { return text, nil }

func asBool(text string) (bool, error) {
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		return false, errors.New("must be true or false")
	}
	return strings.EqualFold(text, "true"), nil
}

func asCount(text string) (int32, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("must be a whole number from 0 to %d", math.MaxInt32)
	}
	return int32(n), nil
}

func asMillis(text string) (time.Duration, error) {
	if n, err := asCount(text); err == nil {
		return time.Duration(n) * time.Millisecond, nil
	}
	d, err := component.ParseDuration(text)
	if err != nil {
		return 0, errors.New(`must be a number of milliseconds, or a time such as "30 sec"`)
	}
	return d, nil
}

func asNoIdentification(text string) (bool, error) {
	if text != "" && !strings.EqualFold(text, "https") {
		return false, errors.New("must be https, or empty to accept a trusted certificate for any host")
	}
	return text == "", nil
}

func asBalancers(text string) (all []kgo.GroupBalancer, err error) {
	for class := range strings.SplitSeq(text, ",") {
		switch strings.TrimPrefix(strings.TrimSpace(class), "org.apache.kafka.clients.consumer.") {
		case "RangeAssignor":
			all = append(all, kgo.RangeBalancer())
		case "RoundRobinAssignor":
			all = append(all, kgo.RoundRobinBalancer())
		case "StickyAssignor":
			all = append(all, kgo.StickyBalancer())
		case "CooperativeStickyAssignor":
			all = append(all, kgo.CooperativeStickyBalancer())
		default:
			return nil, component.NotSupported("%q is not supported; Kafka's own four assignors are", class)
		}
	}
	return all, nil
}
