//go:build unix

// Package sshd runs OpenSSH's server, for SFTP alone, for a test or a benchmark.
//
// It lets in one ordinary user, by a key of its own making: whoever runs it or, in root's place,
// nobody. So it needs no new account, and files can be out of a session's reach.
package sshd

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
)

// Passphrase opens LockedKey.
const Passphrase = "runnel-test-4711"

// The files in a server's folder. A session starts in Home.
const (
	Key        = "key"
	LockedKey  = "locked-key"
	KnownHosts = "known_hosts"
	Home       = "home"
)

const config = `ListenAddress %[1]s
HostKey %[2]s/host-key
AuthorizedKeysFile %[2]s/authorized_keys
AllowUsers %[3]s
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
UseDNS no
DisableForwarding yes
PermitTTY no
MaxStartups 200
Subsystem sftp internal-sftp
ForceCommand internal-sftp -d %[2]s/home -u 022
`

// Server is a running server. Each place is a directory in its home. In a flow test it is a link
// to the scratch directory, which the server's user is given.
type Server struct {
	daemon.Daemon
	port int
	user *user.User
	as   *syscall.SysProcAttr
}

// ForTest starts a server that ends with the test.
func ForTest(t testing.TB) *Server {
	t.Helper()
	dir, err := os.MkdirTemp("", "runnel-sshd-") //nolint:usetesting // the server's user may not enter the test's own directory
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	server, err := Start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

// Start starts a server that keeps its keys and its home in dir.
func Start(ctx context.Context, dir string) (*Server, error) {
	program, missing := daemon.Program("sshd")
	port, noPort := freeport.Find()
	as, noUser := daemon.Unprivileged(dir)
	if err := errors.Join(missing, noPort, noUser); err != nil {
		return nil, err
	}
	s := &Server{port: port, as: as}
	s.Daemon = daemon.Daemon{Dir: dir, Ready: daemon.Listening(port), Command: func() *exec.Cmd {
		return exec.Command(program, "-D", "-e", "-f", s.Path("sshd_config")) //nolint:noctx // Kill ends it
	}}
	uid := os.Getuid()
	if as.Credential != nil {
		uid = int(as.Credential.Uid)
		// Root's sshd confines its own network code to this empty directory.
		if err := os.MkdirAll("/run/sshd", 0o755); err != nil { //nolint:gosec // the mode that it asks for
			return nil, err
		}
	}
	s.user, noUser = user.LookupId(strconv.Itoa(uid))
	public, noKey := s.writeKey(Key, LockedKey)
	if err := errors.Join(noUser, noKey); err != nil {
		return nil, err
	}
	err := errors.Join(
		os.WriteFile(s.Path("sshd_config"), fmt.Appendf(nil, config, daemon.Address(port), dir, s.User()), 0o600),
		os.WriteFile(s.Path("authorized_keys"), ssh.MarshalAuthorizedKey(public), 0o600),
		os.Mkdir(s.Path(Home), 0o700), s.ChangeHostKey())
	if err != nil {
		return nil, err
	}
	return s, s.Start(ctx)
}

// writeKey makes a key, and writes it plain and, if there is a second name, under the passphrase.
func (s *Server) writeKey(plain, locked string) (ssh.PublicKey, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	write := func(name string, block *pem.Block, err error) error {
		if err != nil {
			return err
		}
		return os.WriteFile(s.Path(name), pem.EncodeToMemory(block), 0o600)
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err = write(plain, block, err); err == nil && locked != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte(Passphrase))
		err = write(locked, block, err)
	}
	if err != nil {
		return nil, err
	}
	return ssh.NewPublicKey(public)
}

// ChangeHostKey gives the server a new identity from its next start, and records it in KnownHosts.
func (s *Server) ChangeHostKey() error {
	public, err := s.writeKey("host-key", "")
	if err != nil {
		return err
	}
	line := knownhosts.Line([]string{daemon.Address(s.port)}, public) + "\n"
	return errors.Join(os.WriteFile(s.Path(KnownHosts), []byte(line), 0o600), s.Give(s.Dir))
}

// Port is where it listens.
func (s *Server) Port() int { return s.port }

// User is whom it lets in.
func (s *Server) User() string { return s.user.Username }

// Path is a path in its folder.
func (s *Server) Path(parts ...string) string { return filepath.Join(s.Dir, filepath.Join(parts...)) }

// Words are for flow tests.
func (s *Server) Words() []string { return []string{"$SERVER_DIR", s.Dir, "$SERVER_USER", s.User()} }

// Give makes the server's user the owner of a tree.
func (s *Server) Give(root string) error {
	if s.as.Credential == nil {
		return nil
	}
	return filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(s.as.Credential.Uid), int(s.as.Credential.Gid)) //nolint:gosec // the tree is the test's own
	})
}

// Create makes an empty place.
func (s *Server) Create(_ context.Context, place string) error {
	return errors.Join(os.Mkdir(s.Path(Home, place), 0o700), s.Give(s.Path(Home, place)))
}

// Load makes a place of dir itself.
func (s *Server) Load(_ context.Context, place, dir string) error {
	if err := os.Symlink(dir, s.Path(Home, place)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.Give(dir)
}

// Dump has nothing to do.
func (s *Server) Dump(context.Context, string, string) error { return nil }
