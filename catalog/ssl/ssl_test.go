package ssl

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

func fixture(name string) string { return "testdata/keys/" + name }

func fixtureText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(fixture(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func configure(serviceType *component.Type, pairs []string) (*component.Instance, []*component.Problem) {
	properties := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		properties[pairs[i]] = pairs[i+1]
	}
	return serviceType.Configure(component.Config{Properties: properties})
}

func enable(t *testing.T, serviceType *component.Type, properties ...string) service.TLSProvider {
	t.Helper()
	instance, problems := configure(serviceType, properties)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	if err := instance.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	return instance.Service.(service.TLSProvider)
}

func wantProblem(t *testing.T, want string, serviceType *component.Type, properties ...string) {
	t.Helper()
	_, problems := configure(serviceType, properties)
	got := fmt.Sprint(problems)
	if !strings.Contains(got, want) {
		t.Errorf("want a problem with %q, got %s", want, got)
	}
	for _, secret := range []string{"storepass", "keypass", "guess", "MI"} {
		if strings.Contains(got, secret) {
			t.Errorf("a secret is in %s", got)
		}
	}
}

// handshake connects two providers on loopback, each verifying the other.
func handshake(t *testing.T, client, server service.TLSProvider) (tls.ConnectionState, error) {
	t.Helper()
	serverConfig, err := server.ServerConfig()
	if err != nil {
		return tls.ConnectionState{}, err
	}
	serverConfig.ClientAuth = tls.RequireAndVerifyClientCert
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	served := make(chan error, 1)
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			defer conn.Close()
			_, err = io.WriteString(tls.Server(conn, serverConfig), "!")
		}
		served <- err
	}()
	conn, err := tls.Dial("tcp", listener.Addr().String(), client.ClientConfig())
	if err != nil {
		return tls.ConnectionState{}, errors.Join(err, <-served)
	}
	defer conn.Close()
	return conn.ConnectionState(), <-served
}

func mustHandshake(t *testing.T, client, server service.TLSProvider) tls.ConnectionState {
	t.Helper()
	state, err := handshake(t, client, server)
	if err != nil {
		t.Fatal(err)
	}
	return state
}
