//go:build integration || compat

package kafka_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/kafka"
	"runnel.example/runnel/catalog/kerberos"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/acceptance"
	"runnel.example/runnel/internal/compat"
	peer "runnel.example/runnel/internal/peer/kafka"
	kdc "runnel.example/runnel/internal/peer/kerberos"
)

func TestMain(m *testing.M) { acceptance.Main(m, types...) }

func TestReal(t *testing.T) {
	realm := kdc.ForTest(t)
	keytab, err := realm.Keytab(t.Context(), "kafka/localhost")
	must(t, err)
	broker := peer.ForTest(t, peer.Options{Keytab: keytab, KerberosConfig: realm.Config()})
	t.Run("flows", func(t *testing.T) { compat.RunOn(t, broker, serverTests, types...) })
	t.Run("scenarios", func(t *testing.T) { playScenarios(t, broker.Cluster) })
	t.Run("rejections", func(t *testing.T) { rejections(t, broker.Cluster) })
	t.Run("logins", func(t *testing.T) { logins(t, broker, realm) })
	t.Run("acceptance", func(t *testing.T) { acceptance.Run(t, connector(broker)) })
}

func connector(broker *peer.Broker) acceptance.Connector {
	return acceptance.Connector{
		Server: broker, Secret: peer.Password, Refusal: "SASL_AUTHENTICATION_FAILED", Page: 100,
		Prepare: func(ctx context.Context, place string) error { return broker.Create(ctx, place, 3) },
		// The timeouts are for how long a killed process holds its partitions and its transaction.
		Services: `Kafka:
  type: Kafka3ConnectionService
  properties:
    bootstrap.servers: ` + broker.Address() + `
    security.protocol: SASL_PLAINTEXT
    sasl.mechanism: SCRAM-SHA-512
    sasl.username: ` + peer.User + `
    sasl.password: "#{secret}"
    max.poll.records: "100"
    session.timeout.ms: "3000"
    heartbeat.interval.ms: "300"
    transaction.timeout.ms: "3000"`,
		Put: `Put:
  type: PublishKafka
  properties: {Kafka Connection Service: Kafka, Topic Name: "#{place}", Kafka Key: "${filename}"}
  penalty: 200 millis
  terminate: success
  to: {failure: Put}`,
		Get: `Get:
  type: ConsumeKafka
  properties: {Kafka Connection Service: Kafka, Topics: "#{place}", Group ID: "#{place}", auto.offset.reset: earliest}
  to: Out`,
	}
}

// A broker rejects whole batches. Only the FlowFile that is at fault may fail, and nothing may be sent twice.
func rejections(t *testing.T, cluster *peer.Cluster) {
	for _, transactions := range []string{"true", "false"} {
		t.Run("transactions "+transactions, func(t *testing.T) {
			s := newScene(t, cluster)
			s.create(1, "max.message.bytes", "2000", "cleanup.policy", "compact")
			run := s.publisher().Set("Transactions Enabled", transactions)
			var want []string
			for n := range 30 {
				switch key, content := fmt.Sprint("k", n), strings.Repeat("x", 500); n {
				case 10:
					run.Enqueue(strings.Repeat("x", 3000), "kafka.key", key)
				case 20:
					run.Enqueue("a compacted topic needs keys")
				default:
					run.Enqueue(content, "kafka.key", key)
					want = append(want, "0|"+key+"|"+content)
				}
			}
			if sent := drained(run); len(sent) != len(want) {
				t.Errorf("%d were sent: %q", len(sent), run.Logs())
			}
			run.Next("failure").Reason("MESSAGE_TOO_LARGE")
			run.Next("failure").Reason("INVALID_RECORD")
			s.want(s.lines(), want...)
		})
	}
	t.Run("in order", func(t *testing.T) {
		s := newScene(t, cluster)
		s.create(1, "max.message.bytes", "2000")
		run := s.publisher().Set("Failure Strategy", "Rollback")
		for _, content := range []string{"a", "b", strings.Repeat("x", 3000), "c", "d"} {
			run.Enqueue(content)
		}
		s.want(drained(run), "a", "b")
		s.want(s.lines(), "0|NULL|a", "0|NULL|b")
	})
}

// tokens gives an expired token until that is discarded.
type tokens struct{ discarded chan string }

func (p tokens) Discard(token string) {
	select {
	case p.discarded <- token:
	default:
	}
}

func (p tokens) AccessToken(context.Context) (string, error) {
	expiry := time.Now().Add(-time.Hour)
	if len(p.discarded) > 0 {
		expiry = time.Now().Add(time.Hour)
	}
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"none"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":"pat","iat":%d,"exp":%d}`, expiry.Unix()-7200, expiry.Unix())) + ".", nil
}

func logins(t *testing.T, broker *peer.Broker, realm *kdc.Server) {
	keytab, err := realm.Keytab(t.Context(), "etl/host")
	must(t, err)
	bearer := component.Service("test.Tokens", "", func(*component.Spec) service.TokenProvider { return tokens{make(chan string, 1)} })
	// The services are numbered in the order in which they are added.
	const tls, other = "service0", "service1"
	at := func(host string, port int, protocol string, more ...string) []string {
		return append([]string{"bootstrap.servers", fmt.Sprint(host, ":", port), "security.protocol", protocol, "SSL Context Service", tls}, more...)
	}
	password := func(mechanism, password string) []string {
		return at("localhost", broker.LoginPort, "SASL_SSL", "sasl.mechanism", mechanism, "sasl.username", peer.User, "sasl.password", password)
	}
	tickets := func(name string) []string {
		return at("localhost", broker.LoginPort, "SASL_SSL", "kerberos-user-service", other, "sasl.kerberos.service.name", name)
	}
	trusting := []string{"Certificate Authorities", broker.Certificate, "Private Key Source", "UNDEFINED"}
	identified := []string{"Certificate Authorities", broker.Certificate, "Private Key Source", "FILES", "Private Key Location", broker.Identity, "Certificate Chain Location", broker.Identity}
	stranger := []string{"Certificate Authorities Source", "SYSTEM", "Private Key Source", "UNDEFINED"}
	for name, c := range map[string]struct {
		tls, connection []string
		other           *component.Type
		properties      []string
		refusal         string
	}{
		"PLAIN":            {tls: trusting, connection: password("PLAIN", peer.Password)},
		"SCRAM":            {tls: trusting, connection: password("SCRAM-SHA-512", peer.Password)},
		"a wrong password": {tls: trusting, connection: password("SCRAM-SHA-256", "not-this-one"), refusal: "SASL_AUTHENTICATION_FAILED"},
		"a token, after one that is refused": {tls: trusting, other: bearer,
			connection: at("localhost", broker.LoginPort, "SASL_SSL", "sasl.mechanism", "OAUTHBEARER", "oauth2-access-token-provider-service", other, "sasl_extension_cluster", "a")},

		"a certificate":          {tls: identified, connection: at("localhost", broker.MutualPort, "SSL")},
		"no certificate":         {tls: trusting, connection: at("localhost", broker.MutualPort, "SSL"), refusal: "tls: "},
		"an untrusted broker":    {tls: stranger, connection: at("localhost", broker.MutualPort, "SSL"), refusal: "unknown authority"},
		"another name":           {tls: identified, connection: at("127.0.0.1", broker.MutualPort, "SSL"), refusal: "cannot validate certificate for 127.0.0.1"},
		"any name":               {tls: identified, connection: at("127.0.0.1", broker.MutualPort, "SSL", "ssl.endpoint.identification.algorithm", "")},
		"any name is not anyone": {tls: stranger, connection: at("127.0.0.1", broker.MutualPort, "SSL", "ssl.endpoint.identification.algorithm", ""), refusal: "unknown authority"},

		"a keytab": {tls: trusting, connection: tickets("kafka"), other: kerberos.KerberosKeytabUserService,
			properties: []string{"Kerberos Principal", "etl/host@" + kdc.Realm, "Kerberos Keytab", keytab}},
		"a Kerberos password": {tls: trusting, connection: tickets("kafka"), other: kerberos.KerberosPasswordUserService,
			properties: []string{"Kerberos Principal", kdc.User, "Kerberos Password", kdc.Password}},
		"a wrong Kerberos password": {tls: trusting, connection: tickets("kafka"), other: kerberos.KerberosPasswordUserService,
			properties: []string{"Kerberos Principal", kdc.User, "Kerberos Password", "not-this-one"}, refusal: "KDC_ERR_PREAUTH_FAILED"},
		"a wrong service name": {tls: trusting, connection: tickets("hdfs"), other: kerberos.KerberosPasswordUserService,
			properties: []string{"Kerberos Principal", kdc.User, "Kerberos Password", kdc.Password}, refusal: "KDC_ERR_S_PRINCIPAL_UNKNOWN"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, broker.Cluster)
			s.create(1)
			run := componenttest.New(t, kafka.PublishKafka, "Topic Name", s.topic, "Transactions Enabled", "false", "Failure Strategy", "Rollback")
			run.Service(serviceRef, ssl.PEMEncodedSSLContextProvider, c.tls...)
			if c.other != nil {
				run.Service(serviceRef, c.other, c.properties...)
			}
			run.Service(serviceRef, kafka.Kafka3ConnectionService, slices.Concat(c.connection, []string{"default.api.timeout.ms", "20 sec"})...)
			run.Enqueue("hello")
			if run.Drain(); c.other == bearer {
				run.Drain()
			}
			if logs := fmt.Sprint(run.Logs()); c.refusal != "" {
				if wantText(t, logs, c.refusal); strings.Contains(logs, "not-this-one") {
					t.Errorf("the log has the password: %s", logs)
				}
				s.want(s.lines())
			} else if s.want(s.lines(), "0|NULL|hello"); t.Failed() {
				t.Log(logs)
			}
		})
	}
}
