// Package kafka has the components that publish to Apache Kafka and consume from it.
package kafka

import (
	"context"
	"time"

	"runnel.example/runnel/component"
)

// All is the family's components.
var All = []*component.Type{Kafka3ConnectionService, PublishKafka, ConsumeKafka}

const (
	processors    = "org.apache.nifi.kafka.processors."
	processorsNAR = "nifi-kafka-nar"
	connectionAPI = "org.apache.nifi.kafka.service.api.KafkaConnectionService"

	testedAgainst = "Tested against Apache Kafka 4.1 in KRaft mode. See [Kafka](../kafka.md)."
)

// The attributes that both processors know.
const (
	keyAttribute       = "kafka.key"
	tombstoneAttribute = "kafka.tombstone"
)

// How a message's key is spelled in an attribute.
const (
	keyAsText   = "utf-8"
	keyAsHex    = "hex"
	keyNotAdded = "do-not-add"
)

var keyEncodings = component.Choices(
	component.Choice{Value: keyAsText, Label: "UTF-8 Encoded", Doc: "The text is the key."},
	component.Choice{Value: keyAsHex, Label: "Hex Encoded", Doc: "Two hexadecimal digits stand for each byte."},
	component.Choice{Value: keyNotAdded, Label: "Do Not Add Key as Attribute", Doc: "The attribute kafka.key is not used."},
)

// The strategies that shape a message as a record.
const (
	useValue   = "USE_VALUE"
	useWrapper = "USE_WRAPPER"
)

// The fields of a wrapper record, and of its metadata.
const (
	keyField       = "key"
	valueField     = "value"
	headersField   = "headers"
	metadataField  = "metadata"
	topicField     = "topic"
	partitionField = "partition"
)

func declareConnection(s *component.Spec) *component.Property[*connection] {
	return component.Prop(s, "Kafka Connection Service", component.ServiceOf[*connection](connectionAPI), "The service that says where the cluster is, and how to log in.")
}

// untilStopped returns a context that ends some time after the processor is asked to stop.
func untilStopped(s *component.Spec, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-s.Stopping():
			if sleep(ctx, grace) {
				cancel()
			}
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// either returns a context that ends with the first of two.
func either(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(other, cancel)
	return ctx, func() {
		forget()
		cancel()
	}
}

// sleep reports whether the time has passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
