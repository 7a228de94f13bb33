//go:build unix

// Package kerberos runs MIT's key distribution centre on the loopback address.
package kerberos

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
)

// The realm has a user with a password. Other principals get keytabs.
const (
	Realm    = "RUNNEL.TEST"
	User     = "pat"
	Password = "runnel-test-4711"
)

const settings = `[libdefaults]
  default_realm = %[1]s
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  rdns = false
  udp_preference_limit = 1
[realms]
  %[1]s = {
    kdc = %[2]s
  }
`

const serverSettings = `[kdcdefaults]
  kdc_listen = %[2]s
  kdc_tcp_listen = %[2]s
[realms]
  %[1]s = {
    database_name = %[3]s/principal
    key_stash_file = %[3]s/stash
    default_principal_flags = +preauth
  }
[logging]
  kdc = STDERR
  default = STDERR
`

// Server is a key distribution centre.
type Server struct {
	daemon.Daemon
}

// ForTest starts one that ends with the test, and has KRB5_CONFIG name it meanwhile.
func ForTest(t *testing.T) *Server {
	s := &Server{Daemon: daemon.Daemon{Dir: t.TempDir()}}
	if err := s.setUp(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	t.Setenv("KRB5_CONFIG", s.Config())
	return s
}

// Config is the path of the krb5.conf for clients.
func (s *Server) Config() string { return filepath.Join(s.Dir, "krb5.conf") }

func (s *Server) setUp(ctx context.Context) error {
	port, err := freeport.Find()
	if err != nil {
		return err
	}
	kdc, err := daemon.Program("krb5kdc")
	if err != nil {
		return err
	}
	address := daemon.Address(port)
	if err := errors.Join(
		os.WriteFile(s.Config(), fmt.Appendf(nil, settings, Realm, address), 0o600),
		os.WriteFile(filepath.Join(s.Dir, "kdc.conf"), fmt.Appendf(nil, serverSettings, Realm, address, s.Dir), 0o600),
		s.run(ctx, "kdb5_util", "create", "-s", "-P", rand.Text()),
		s.run(ctx, "kadmin.local", "addprinc", "-pw", Password, User),
	); err != nil {
		return err
	}
	s.Ready = daemon.Listening(port)
	s.Command = func() *exec.Cmd { return s.configured(exec.Command(kdc, "-n")) }
	return s.Start(ctx)
}

func (s *Server) configured(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(os.Environ(), "KRB5_CONFIG="+s.Config(), "KRB5_KDC_PROFILE="+filepath.Join(s.Dir, "kdc.conf"))
	return cmd
}

func (s *Server) run(ctx context.Context, name string, args ...string) error {
	program, err := daemon.Program(name)
	if err != nil {
		return err
	}
	if out, err := s.configured(exec.CommandContext(ctx, program, args...)).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, out)
	}
	return nil
}

// Keytab adds a principal, and returns the path of a file with its keys.
func (s *Server) Keytab(ctx context.Context, principal string) (string, error) {
	path := filepath.Join(s.Dir, rand.Text()+".keytab")
	if err := s.run(ctx, "kadmin.local", "addprinc", "-randkey", principal); err != nil {
		return "", err
	}
	return path, s.run(ctx, "kadmin.local", "ktadd", "-k", path, principal)
}
