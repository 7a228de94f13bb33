package sftp

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/webclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

const password = "runnel-test-4711"

var testTypes = slices.Concat(All, jsonrecord.All)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", testTypes...) }

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listen serves connections on the loopback address until the test ends.
func listen(t *testing.T, serve func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// server is Go's SSH server, which takes a password and serves a directory.
type server struct {
	*testing.T
	dir, address        string
	sessions, passwords atomic.Int32

	mu          sync.Mutex
	keys        []ssh.Signer
	interactive bool
	// sent sees what the server is about to send.
	sent func(packet []byte)
}

func newServer(t *testing.T) *server {
	s := &server{T: t, dir: t.TempDir()}
	s.changeKey()
	s.address = listen(t, s.serve)
	return s
}

func (s *server) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
}

func (s *server) changeKey() ssh.PublicKey {
	_, private, err := ed25519.GenerateKey(nil)
	must(s.T, err)
	signer, err := ssh.NewSignerFromKey(private)
	must(s.T, err)
	s.change(func() { s.keys = []ssh.Signer{signer} })
	return signer.PublicKey()
}

// addKey adds one of a type that clients prefer.
func (s *server) addKey() {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(s.T, err)
	signer, err := ssh.NewSignerFromKey(private)
	must(s.T, err)
	s.change(func() { s.keys = append(s.keys, signer) })
}

func (s *server) admit(given string) (*ssh.Permissions, error) {
	if s.passwords.Add(1); given != password {
		return nil, errors.New("wrong")
	}
	return nil, nil
}

func (s *server) serve(conn net.Conn) {
	config := new(ssh.ServerConfig)
	s.change(func() {
		for _, key := range s.keys {
			config.AddHostKey(key)
		}
		if !s.interactive {
			config.PasswordCallback = func(_ ssh.ConnMetadata, given []byte) (*ssh.Permissions, error) { return s.admit(string(given)) }
			return
		}
		config.KeyboardInteractiveCallback = func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			answers, _ := ask("", "", []string{"Password: "}, []bool{false})
			return s.admit(strings.Join(answers, ""))
		}
	})
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offer := range channels {
		channel, requests, _ := offer.Accept()
		s.sessions.Add(1)
		_ = (<-requests).Reply(true, nil)
		files, _ := sftp.NewServer(tapped{channel, s}, sftp.WithServerWorkingDirectory(s.dir))
		_ = files.Serve()
	}
}

type tapped struct {
	io.ReadWriteCloser
	server *server
}

func (t tapped) Write(p []byte) (int, error) {
	var sent func([]byte)
	if t.server.change(func() { sent = t.server.sent }); sent != nil {
		sent(p)
	}
	return t.ReadWriteCloser.Write(p)
}

func (s *server) run(processor *component.Type, properties ...string) *componenttest.Run {
	host, port, _ := net.SplitHostPort(s.address)
	return componenttest.New(s.T, processor, append([]string{"Hostname", host, "Port", port, "Username", "ann", "Password", password}, properties...)...)
}

func (s *server) write(name, content string) {
	must(s.T, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
}

func (s *server) knownHosts(prefix string, key ssh.PublicKey) string {
	path := filepath.Join(s.TempDir(), "known_hosts")
	must(s.T, os.WriteFile(path, []byte(prefix+knownhosts.Line([]string{s.address}, key)+"\n"), 0o600))
	return path
}

// put sends one FlowFile on a new connection.
func put(run *componenttest.Run, relationship string) *componenttest.Output {
	run.Stop()
	run.Enqueue("one")
	run.Drain()
	return run.Next(relationship)
}

func TestAHostKeyIsTrustedAtFirstUseOnly(t *testing.T) {
	s := newServer(t)
	run := s.run(PutSFTP)
	put(run, "success")
	s.addKey()
	put(run, "success")

	key, passwords := s.changeKey(), s.passwords.Load()
	put(run, "failure").Reason("the host key has changed: it is ssh-ed25519 " + ssh.FingerprintSHA256(key))
	if s.passwords.Load() != passwords {
		t.Error("the password went to a stranger")
	}
	put(run.Set("Host Key File", s.knownHosts("", key)), "success")
	if got := run.State(component.Local)[statePrefix+s.address]; !strings.HasSuffix(got, ssh.FingerprintSHA256(key)) {
		t.Errorf("the state has %q", got)
	}
}

func TestEveryProcessorKeepsTheHostKey(t *testing.T) {
	s := newServer(t)
	for _, run := range []*componenttest.Run{s.run(ListSFTP), s.run(GetSFTP)} {
		if run.Drain(); len(run.State(component.Local)) != 1 {
			t.Errorf("the state is %v", run.State(component.Local))
		}
	}
	for relationship, run := range map[string]*componenttest.Run{"not.found": s.run(FetchSFTP, "Remote File", "a"), "not found": s.run(DeleteSFTP)} {
		if put(run, relationship); len(run.State(component.Local)) != 1 {
			t.Errorf("after %s, the state is %v", relationship, run.State(component.Local))
		}
	}
}

func TestAHostKeyFile(t *testing.T) {
	s := newServer(t)
	stale := s.knownHosts("", s.changeKey())
	key, empty := s.changeKey(), filepath.Join(t.TempDir(), "empty")
	s.addKey()
	must(t, os.WriteFile(empty, nil, 0o600))
	strict := func(file string) *componenttest.Run {
		return s.run(PutSFTP, "Strict Host Key Checking", "true", "Host Key File", file)
	}
	put(strict(s.knownHosts("", key)), "success")
	put(strict(empty), "failure").Reason("is not in")
	put(strict(stale), "failure").Reason("line 1 of")
	put(s.run(PutSFTP, "Host Key File", stale), "failure").Reason("has changed")
	put(s.run(PutSFTP, "Host Key File", empty), "success")

	authority := s.keys[0]
	certificate := &ssh.Certificate{Key: s.changeKey(), CertType: ssh.HostCert, ValidPrincipals: []string{"127.0.0.1"}, ValidBefore: ssh.CertTimeInfinity}
	must(t, certificate.SignCert(rand.Reader, authority))
	signer, err := ssh.NewCertSigner(certificate, s.keys[0])
	must(t, err)
	s.change(func() { s.keys = append(s.keys, signer) })
	put(strict(s.knownHosts("@cert-authority ", authority.PublicKey())), "success")
	put(strict(s.knownHosts("", certificate.Key)), "success")
}

func TestPasswords(t *testing.T) {
	s := newServer(t)
	for _, interactive := range []bool{false, true} {
		s.change(func() { s.interactive = interactive })
		put(s.run(PutSFTP), "success")
		put(s.run(PutSFTP, "Password", "not-the-password"), "failure").Reason("unable to authenticate")
	}
}

func TestChosenAlgorithms(t *testing.T) {
	s := newServer(t)
	put(s.run(PutSFTP, "Ciphers Allowed", "blowfish-cbc, aes256-ctr"), "success")
	put(s.run(PutSFTP, "Ciphers Allowed", "3des-cbc"), "failure").Reason("no common algorithm")
	s.run(PutSFTP, "Ciphers Allowed", "blowfish-cbc").Invalid("unsupported")
	s.run(PutSFTP, "Use Compression", "true").Invalid("unsupported")
}

func TestAProxyMayPassOnTheGreetingWithItsAnswer(t *testing.T) {
	s := newServer(t)
	var used atomic.Bool
	_, port, _ := net.SplitHostPort(listen(t, func(client net.Conn) {
		request, err := http.ReadRequest(bufio.NewReader(client))
		if err != nil || request.Host != s.address {
			return
		}
		onward, err := net.Dial("tcp", s.address)
		if err != nil {
			return
		}
		defer onward.Close()
		used.Store(true)
		replies := bufio.NewReader(onward)
		greeting, _ := replies.ReadString('\n')
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n"+greeting)
		go io.Copy(client, replies) //nolint:errcheck // the client reports any trouble
		_, _ = io.Copy(onward, client)
	}))
	put(s.run(PutSFTP).Service("Proxy Configuration Service", webclient.ProxyConfiguration, "Proxy Type", "HTTP", "Proxy Server Host", "127.0.0.1", "Proxy Server Port", port), "success")
	if !used.Load() {
		t.Error("the proxy was not used")
	}
}

func TestAServerThatFallsSilent(t *testing.T) {
	s := newServer(t)
	s.write("a", "the content")
	s.change(func() {
		s.sent = func(packet []byte) {
			if strings.Contains(string(packet), "the content") {
				<-t.Context().Done()
			}
		}
	})
	put(s.run(FetchSFTP, "Remote File", "a", "Data Timeout", "200 ms"), "comms.failure").Content("one").Reason("no progress for 200ms")
	s.address = listen(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	put(s.run(PutSFTP, "Connection Timeout", "200 ms"), "failure").Reason("timeout")
}

func TestAFileThatChangesWhileItIsReadIsNotLost(t *testing.T) {
	s := newServer(t)
	s.change(func() {
		s.sent = func(packet []byte) {
			if strings.Contains(string(packet), "first") {
				s.write("a", "later and longer")
			}
		}
	})
	s.write("a", "first")
	get := s.run(GetSFTP, "Polling Interval", "0 sec")
	get.Drain()
	get.Drain()
	get.Next("success").Content("later and longer")
	get.None("success")

	s.write("a", "first")
	fetch := s.run(FetchSFTP, "Remote File", "a", "Completion Strategy", "Delete File")
	fetch.Enqueue("")
	fetch.Drain()
	if _, err := os.Stat(filepath.Join(s.dir, "a")); err != nil || fetch.Queued() != 1 {
		t.Errorf("%d FlowFiles are queued, and the file gives %v", fetch.Queued(), err)
	}
}

func TestBatchSizeLimitsAConnection(t *testing.T) {
	s := newServer(t)
	run := s.run(PutSFTP, "Batch Size", "4")
	for range 10 {
		run.Enqueue("one")
	}
	if run.Drain(); len(run.All("success")) != 10 || s.sessions.Load() != 3 {
		t.Errorf("there were %d sessions", s.sessions.Load())
	}
}

func TestLinksAreFollowedOnlyIfAsked(t *testing.T) {
	s := newServer(t)
	must(t, os.Mkdir(s.dir+"/sub", 0o700))
	s.write("sub/a", "one")
	must(t, errors.Join(os.Symlink("sub/a", s.dir+"/link"), os.Symlink("missing", s.dir+"/broken")))
	for follows, want := range map[string]int{"false": 1, "true": 2} {
		run := s.run(ListSFTP, "Search Recursively", "true", "Follow Symbolic Links", follows, "Target System Timestamp Precision", "millis")
		run.Drain()
		found := run.All("success")
		for _, out := range found {
			out.Attr("file.size", "3")
		}
		if len(found) != want {
			t.Errorf("listed %d files, want %d", len(found), want)
		}
	}
}

func TestVerification(t *testing.T) {
	s := newServer(t)
	s.write("a", "one")
	leaks := componenttest.WatchGoroutines()
	for want, steps := range map[string][]component.Step{
		"SUCCESSFUL Files that match the filters: 1.": s.run(GetSFTP).Verify(),
		"FAILED list missing: file does not exist":    s.run(ListSFTP, "Remote Path", "missing").Verify(),
		"FAILED a is not a directory":                 s.run(PutSFTP, "Remote Path", "a").Verify(),
		"FAILED connecting to ann@":                   s.run(DeleteSFTP, "Password", "not-the-password").Verify(),
		"SKIPPED Hostname has an expression":          s.run(FetchSFTP, "Remote File", "a", "Hostname", "${host}").Verify(),
	} {
		if got := fmt.Sprint(steps[0].Outcome, " ", steps[0].Explanation); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	run := s.run(PutSFTP)
	put(run, "success")
	run.Stop()
	must(t, leaks())
}
