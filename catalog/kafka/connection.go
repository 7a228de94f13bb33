package kafka

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// Kafka3ConnectionService says where a Kafka cluster is, and how to log in.
var Kafka3ConnectionService = component.Service("org.apache.nifi.kafka.service.Kafka3ConnectionService",
	"Says where a Kafka cluster is, and how to log in to it.", declareConnectionService).In("nifi-kafka-3-service-nar")

const (
	plaintext     = "PLAINTEXT"
	overTLS       = "SSL"
	saslPlaintext = "SASL_PLAINTEXT"
	saslOverTLS   = "SASL_SSL"

	readCommitted = "read_committed"
)

// connection is the service's value. It holds no socket: each processor makes clients of its own.
type connection struct {
	servers             *component.Property[[]string]
	protocol, isolation *component.Property[string]
	login               *login
	tls                 *component.Property[service.TLSProvider]
	pollRecords         *component.Property[int]

	clientTimeout, metadataWait, ackWait *component.Property[time.Duration]

	tuning
}

var brokerList = component.NewKind("list of host:port", func(text string) (brokers []string, err error) {
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		// Java's client allows the name of a listener in front.
		if _, address, ok := strings.Cut(entry, "://"); ok {
			entry = address
		}
		host, port, err := net.SplitHostPort(entry)
		if number, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || number == 0 || host == "" {
			return nil, fmt.Errorf("%q is not a host and a port, such as broker:9092", entry)
		}
		brokers = append(brokers, entry)
	}
	return brokers, nil
})

// timeout is a time that the client library and the protocol can take.
var timeout = component.Convert(component.Duration, func(d time.Duration) (time.Duration, error) {
	if d < 200*time.Millisecond || d > 24*time.Hour {
		return 0, errors.New("must be from 200 millis to 24 hours")
	}
	return d, nil
})

func declareConnectionService(s *component.Spec) *connection {
	s.Tags("kafka", "broker", "sasl", "kerberos")
	s.Provides(connectionAPI)
	c := &connection{}
	c.servers = component.Prop(s, "bootstrap.servers", brokerList, "Some of the cluster's brokers, as host:port with commas between.")
	c.protocol = component.Prop(s, "security.protocol", component.Choices(
		component.Choice{Value: plaintext, Doc: "No encryption, and no login."},
		component.Choice{Value: overTLS, Doc: "TLS, with a client certificate if SSL Context Service has one."},
		component.Choice{Value: saslPlaintext, Doc: "A login without encryption."},
		component.Choice{Value: saslOverTLS, Doc: "A login over TLS."},
	), "How connections to the brokers are protected.").Default(overTLS)
	c.login = declareLogin(s, c.protocol)
	c.tls = component.Prop(s, "SSL Context Service", service.TLS, "The certificates to trust and to present. Without it, the system's authorities are trusted.").
		Optional().When(c.protocol, overTLS, saslOverTLS)
	c.isolation = component.Prop(s, "isolation.level", component.Choices(
		component.Choice{Value: readCommitted, Label: "Read Committed", Doc: "Only once its transaction has committed."},
		component.Choice{Value: "read_uncommitted", Label: "Read Uncommitted", Doc: "At once, even if its transaction is aborted."},
	), "When a consumer sees a message that was sent in a transaction.").Default(readCommitted)
	c.pollRecords = component.Prop(s, "max.poll.records", component.PositiveInt, "The most messages that a consumer takes in one run, and so in one FlowFile.").Default("10000")
	c.clientTimeout = component.Prop(s, "default.api.timeout.ms", timeout, "How long a request is tried. One attempt gets half of it.").Default("60 sec")
	c.metadataWait = component.Prop(s, "max.block.ms", timeout, "How long to wait to learn a topic's partitions, or for a transaction to be allowed.").
		Environment().Default("5 sec")
	c.ackWait = component.Prop(s, "ack.wait.time", timeout, "How long a broker waits for its replicas before a message is sent again, and how long a stop waits for a confirmation.").
		Default("5 sec")
	dynamic := component.DynamicProp(s, "Client property", component.String, "Sets the property of Kafka's Java client that has this name, or the SASL extension after sasl_extension_.").
		Environment().Plain(func(name string) bool { return strings.HasPrefix(name, extensionPrefix) })
	s.Validate(func() error {
		if err := c.tune(dynamic.All()); err != nil {
			return err
		}
		if c.extensions != nil && c.login.mechanism.Get() != oauthBearer {
			return c.login.mechanism.Invalidf("must be %s for the properties that start with %s", oauthBearer, extensionPrefix)
		}
		return nil
	})
	s.Verify("Reach the cluster", c.verify)
	s.Details(prose.Markdown(
		"Enabling the service opens no connection. Each processor makes its own, and makes them again by itself.",
		"These client properties can be added: ´"+strings.Join(tunableNames(), "´, ´")+"´. Any other makes the service invalid.",
		testedAgainst))
	return c
}

func (c *connection) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	cl, err := c.open(nil)
	if err != nil {
		return "", err
	}
	defer cl.close()
	cluster, err := cl.describe(ctx, []kmsg.MetadataRequestTopic{}, false)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("The cluster answers. Brokers: %d.", len(cluster.Brokers)), nil
}

func (c *connection) encrypts() bool {
	return c.protocol.Get() == overTLS || c.protocol.Get() == saslOverTLS
}

// uri names a topic in provenance.
func (c *connection) uri(topic string) string {
	scheme := "kafka"
	if c.encrypts() {
		scheme = "kafkas"
	}
	return scheme + "://" + c.servers.Get()[0] + "/" + topic
}

// options are what all clients of the cluster share.
func (c *connection) options() []kgo.Opt {
	options := []kgo.Opt{
		kgo.SeedBrokers(c.servers.Get()...),
		kgo.ClientID("runnel"),
		kgo.DisableClientMetrics(),
		kgo.RetryTimeout(c.clientTimeout.Get()),
		kgo.RequestTimeoutOverhead(min(c.clientTimeout.Get()/2, 15*time.Minute)),
		kgo.RetryBackoffFn(c.backoff),
		kgo.MetadataMinAge(min(250*time.Millisecond, c.metadataAge)),
		kgo.MetadataMaxAge(c.metadataAge),
		kgo.ConnIdleTimeout(5 * time.Minute),
	}
	if c.encrypts() {
		options = append(options, kgo.DialTLSConfig(c.tlsConfig()))
	}
	if mechanism := c.login.sasl(c.extensions); mechanism != nil {
		options = append(options, kgo.SASL(mechanism))
	}
	return append(options, c.common...)
}

func (c *connection) tlsConfig() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.tls.IsSet() {
		config = c.tls.Get().ClientConfig()
	}
	if c.anyHostName && !config.InsecureSkipVerify {
		// crypto/tls has no way to leave out the name alone, so the chain is checked here.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			between := x509.NewCertPool()
			for _, certificate := range state.PeerCertificates[1:] {
				between.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: config.RootCAs, Intermediates: between})
			return err
		}
	}
	return config
}
