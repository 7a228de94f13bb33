package socket

import (
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestMain(m *testing.M) {
	os.Setenv(listen.AddressVariable, "127.0.0.1")
	m.Run()
}

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, csv.All, jsonrecord.All)...)
}

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// addressIn finds where a listener says that it listens.
func addressIn(log string) string {
	return strings.Fields(log[strings.LastIndex(log, "address=")+len("address="):])[0]
}

func listening(run *componenttest.Run) string {
	return addressIn(strings.Join(run.Start().Logs(), "\n"))
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func awaitOutputs(t *testing.T, run *componenttest.Run, relationship string, n int) (outputs []*componenttest.Output) {
	t.Helper()
	eventually(t, relationship, func() bool {
		outputs = append(outputs, run.All(relationship)...)
		return len(outputs) >= n
	})
	return outputs
}

// withTLS gives a run the key of that name, or none. The certificates are for 127.0.0.1.
func withTLS(run *componenttest.Run, name string) *componenttest.Run {
	const keys = "../ssl/testdata/keys/"
	properties := []string{"Certificate Authorities", keys + "ca.pem", "Private Key Source", "UNDEFINED"}
	if name != "" {
		properties = append(properties[:3], "FILES", "Private Key Location", keys+name+"-key.pem", "Certificate Chain Location", keys+name+".pem")
	}
	return run.Service("SSL Context Service", ssl.PEMEncodedSSLContextProvider, properties...)
}
