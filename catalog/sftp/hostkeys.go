package sftp

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"runnel.example/runnel/component"
)

// statePrefix starts the key under which a server's host key is kept.
const statePrefix = "host key of "

// hostKeys decides which servers are who they claim to be.
//
// Connections are opened where there is no unit of work, and state makes tasks wait for each other.
// So remembered keys live in memory: state is read once, and written when a key is new.
type hostKeys struct {
	spec   *component.Spec
	strict *component.Property[bool]
	file   *component.Property[string]

	mu              sync.Mutex
	loaded, unsaved bool
	// seen has the type and fingerprint of each address's key.
	seen map[string]string
}

func (h *hostKeys) declareStrict(s *component.Spec) {
	h.strict = component.Prop(s, "Strict Host Key Checking", component.Bool,
		"Whether the server's key must be known beforehand. Otherwise the first key that it shows is remembered, and no other is accepted.").Default("false")
}

func (h *hostKeys) declareFile(s *component.Spec) {
	h.file = component.Prop(s, "Host Key File", component.File,
		"Known keys, in the form of OpenSSH's `known_hosts`. Without it, strict checking reads `~/.ssh/known_hosts`.").Optional()
}

func (h *hostKeys) sync(s component.Session) {
	h.mu.Lock()
	idle := h.strict.Get() || h.loaded && !h.unsaved
	h.mu.Unlock()
	if idle {
		return
	}
	state := s.State(component.Local) // which may wait for another task's commit
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.loaded {
		h.loaded, h.seen = true, map[string]string{}
		for key, value := range state.All() {
			h.seen[strings.TrimPrefix(key, statePrefix)] = value
		}
	}
	if h.unsaved {
		for address, value := range h.seen {
			state.Set(statePrefix+address, value)
		}
		h.unsaved = false
		s.OnRollback(func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.unsaved = true
		})
	}
}

// check is the judgement of one connection.
type check struct {
	*hostKeys
	address string
	path    string
	// listed is nil without a file.
	listed ssh.HostKeyCallback
	// wanted is the types of the keys that are known for the address.
	wanted       []string
	certificates bool
}

// checkFor reads the file anew, so that a key which is added to it counts at once.
func (h *hostKeys) checkFor(address string) (*check, error) {
	c := &check{hostKeys: h, address: strings.ToLower(address), path: h.file.Get()}
	if c.path == "" && h.strict.Get() {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("%s is not set: %w", h.file.Name(), err)
		}
		c.path = filepath.Join(home, ".ssh", "known_hosts")
	}
	if c.path != "" {
		if err := c.readFile(); err != nil {
			return nil, fmt.Errorf("reading the known host keys: %w", err)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if kind, _, ok := strings.Cut(h.seen[c.address], " "); ok && c.wanted == nil {
		c.wanted = []string{kind}
	}
	return c, nil
}

// noKey matches no line, and so has the file say which keys it has for a host.
type noKey struct{ ssh.PublicKey }

func (noKey) Type() string    { return "none" }
func (noKey) Marshal() []byte { return nil }

// anywhere stands for the peer's address, which behind a proxy is not the server's.
var anywhere = &net.TCPAddr{IP: net.IPv4zero}

func (c *check) readFile() error {
	text, err := os.ReadFile(c.path)
	if err == nil {
		c.listed, err = knownhosts.New(c.path)
	}
	if err != nil {
		return err
	}
	if mismatch, ok := errors.AsType[*knownhosts.KeyError](c.listed(c.address, anywhere, noKey{})); ok {
		lines := bytes.Split(text, []byte("\n"))
		for _, known := range mismatch.Want {
			c.wanted = append(c.wanted, known.Key.Type())
			c.certificates = c.certificates || known.Line <= len(lines) && bytes.Contains(lines[known.Line-1], []byte("@cert-authority"))
		}
	}
	return nil
}

// order puts first the algorithms of the keys that are known. A server has several keys, and shows the first that is asked for.
func (c *check) order(allowed []string) []string {
	if allowed == nil {
		allowed = slices.Concat(ssh.SupportedAlgorithms().HostKeys, []string{ssh.KeyAlgoRSA})
	}
	rank := func(algorithm string) int {
		if algorithm == ssh.KeyAlgoRSASHA256 || algorithm == ssh.KeyAlgoRSASHA512 {
			algorithm = ssh.KeyAlgoRSA
		}
		switch isCertificate := strings.Contains(algorithm, "-cert-"); {
		case isCertificate && c.certificates:
			return 0
		case isCertificate:
			return 3
		case slices.Contains(c.wanted, algorithm):
			return 1
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(allowed), func(a, b string) int { return rank(a) - rank(b) })
}

func (c *check) verify(_ string, _ net.Addr, key ssh.PublicKey) error {
	if certificate, ok := key.(*ssh.Certificate); ok && !c.certificates {
		key = certificate.Key
	}
	shown := key.Type() + " " + ssh.FingerprintSHA256(key)
	inFile := false
	if c.listed != nil {
		err := c.listed(c.address, anywhere, key)
		mismatch, ok := errors.AsType[*knownhosts.KeyError](err)
		switch inFile = err == nil; {
		case inFile:
		case !ok:
			return fmt.Errorf("the host key %s is refused by %s: %w", shown, c.path, err)
		case len(mismatch.Want) > 0:
			return fmt.Errorf("the host key has changed: it is %s, and line %d of %s has another. %s, correct that file", shown, mismatch.Want[0].Line, c.path, caution)
		case c.strict.Get():
			return fmt.Errorf("the host key %s is not in %s", shown, c.path)
		}
	}
	if c.strict.Get() {
		return nil
	}
	return c.remember(shown, inFile)
}

const caution = "Someone may be posing as the server. If its keeper confirms the new key"

func (c *check) remember(shown string, inFile bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	before, known := c.seen[c.address]
	switch {
	case before == shown, !c.loaded: // a verification has no state
		return nil
	case known && !inFile:
		return fmt.Errorf("the host key has changed: it is %s, and was %s. %s, put it in %s or clear the processor's state", shown, before, caution, c.file.Name())
	case !inFile:
		c.spec.Log().Info("trusting a server's host key from now on", "server", c.address, "key", shown)
	}
	c.seen[c.address], c.unsaved = shown, true
	return nil
}
