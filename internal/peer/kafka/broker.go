//go:build unix

// Package kafka runs an Apache Kafka broker in KRaft mode on the loopback address.
package kafka

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"text/template"
	"time"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
)

// Options change a broker from the one that most tests need.
type Options struct {
	// Fast gives it memory and the optimising compiler, at the cost of a slower start.
	Fast bool
	// Keytab, with the principal kafka/localhost, and KerberosConfig let clients use GSSAPI.
	Keytab, KerberosConfig string
}

// Broker is a cluster of one. Its main port has no TLS, and takes PLAIN and SCRAM.
type Broker struct {
	daemon.Daemon
	*Cluster
	Options
	// These are for the name localhost. LoginPort has SASL over TLS, with every mechanism;
	// for OAUTHBEARER it takes any unsigned token. MutualPort asks for a client certificate.
	LoginPort, MutualPort int
	ControllerPort        int
	// Identity is a PEM file with a key and its certificate, and Certificate one with that alone.
	// The broker presents it and trusts it.
	Identity, Certificate string
}

const settings = `process.roles=broker,controller
node.id=1
log.dirs={{.Dir}}/data
controller.quorum.voters=1@127.0.0.1:{{.ControllerPort}}
controller.listener.names=CONTROLLER
inter.broker.listener.name=MAIN
listeners=MAIN://{{.Address}},LOGIN://127.0.0.1:{{.LoginPort}},MUTUAL://127.0.0.1:{{.MutualPort}},CONTROLLER://127.0.0.1:{{.ControllerPort}}
advertised.listeners=MAIN://{{.Address}},LOGIN://localhost:{{.LoginPort}},MUTUAL://localhost:{{.MutualPort}}
listener.security.protocol.map=MAIN:SASL_PLAINTEXT,LOGIN:SASL_SSL,MUTUAL:SSL,CONTROLLER:SASL_PLAINTEXT

sasl.enabled.mechanisms=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
sasl.mechanism.controller.protocol=PLAIN
listener.name.main.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.login.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER{{if .Keytab}},GSSAPI{{end}}
{{define "passwords"}}
listener.name.{{.}}.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \
  username="` + User + `" password="` + Password + `" user_` + User + `="` + Password + `";
listener.name.{{.}}.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.{{.}}.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
{{end}}{{template "passwords" "main"}}{{template "passwords" "login"}}{{template "passwords" "controller"}}
listener.name.login.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";
{{if .Keytab}}
sasl.kerberos.service.name=kafka
listener.name.login.gssapi.sasl.jaas.config=com.sun.security.auth.module.Krb5LoginModule required \
  useKeyTab=true storeKey=true keyTab="{{.Keytab}}" principal="kafka/localhost";
{{end}}
ssl.keystore.type=PEM
ssl.keystore.location={{.Identity}}
ssl.truststore.type=PEM
ssl.truststore.location={{.Certificate}}
listener.name.mutual.ssl.client.auth=required

# One broker, which is to start, and to get over a crash of its own or a client's, in seconds.
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
transaction.abort.timed.out.transaction.cleanup.interval.ms=500
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=500
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=3000
connection.failed.authentication.delay.ms=0
log.cleaner.dedupe.buffer.size=4194304
log.index.size.max.bytes=1048576
log.segment.delete.delay.ms=0
log.initial.task.delay.ms=0
`

// ForTest starts a broker that ends with the test.
func ForTest(t *testing.T, options Options) *Broker {
	b, err := Start(t.Context(), t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Stop)
	return b
}

// Start sets a broker up in an empty directory, and returns once it takes work.
func Start(ctx context.Context, dir string, options Options) (_ *Broker, err error) {
	libs, err := filepath.Abs(daemon.Installed("kafka", "libs"))
	if err == nil {
		_, err = os.Stat(libs)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; run `.ci/install-servers kafka`, and set %s", err, daemon.ServersVariable)
	}
	b := &Broker{Daemon: daemon.Daemon{Dir: dir}, Options: options, Identity: filepath.Join(dir, "identity.pem"), Certificate: filepath.Join(dir, "certificate.pem")}
	var port int
	for _, to := range []*int{&port, &b.LoginPort, &b.MutualPort, &b.ControllerPort} {
		if *to, err = freeport.Find(); err != nil {
			return nil, err
		}
	}
	b.Cluster = At(port)
	config, err := os.Create(filepath.Join(dir, "server.properties"))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(template.Must(template.New("").Parse(settings)).Execute(config, b), config.Close(), b.makeIdentity()); err != nil {
		return nil, err
	}
	java := []string{"-cp", filepath.Join(libs, "*"), "-XX:-UsePerfData", "-Djava.net.preferIPv4Stack=true", "-Djava.io.tmpdir=" + dir, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"}
	if options.Fast {
		java = append(java, "-Xmx1g")
	} else {
		java = append(java, "-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
	}
	if options.KerberosConfig != "" {
		java = append(java, "-Djava.security.krb5.conf="+options.KerberosConfig)
	}
	format := exec.CommandContext(ctx, "java", append(java, "kafka.tools.StorageTool", "format", "--cluster-id", "cnVubmVsLXRlc3QtMDAwMQ", "--config", config.Name(),
		"--add-scram", "SCRAM-SHA-256=[name="+User+",password="+Password+"]", "--add-scram", "SCRAM-SHA-512=[name="+User+",password="+Password+"]")...)
	if out, err := format.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("formatting the broker's storage: %w: %s", err, out)
	}
	b.Command = func() *exec.Cmd { return exec.Command("java", append(java, "kafka.Kafka", config.Name())...) }
	b.Ready = b.coordinates
	if err := b.Start(ctx); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Stop ends the broker for good.
func (b *Broker) Stop() {
	b.Close()
	b.Kill()
}

func (b *Broker) makeIdentity() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	self := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	certificate, badCertificate := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	private, badKey := x509.MarshalPKCS8PrivateKey(key)
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return errors.Join(badCertificate, badKey, os.WriteFile(b.Certificate, public, 0o600),
		os.WriteFile(b.Identity, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), public...), 0o600))
}
