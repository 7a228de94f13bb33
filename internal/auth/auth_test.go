package auth

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
)

const password = "correct horse battery"

// rig is a Local on a store of its own. Addresses are only values here: nothing is dialled.
type rig struct {
	*testing.T
	*Local
	path  string
	store kv.Store
	log   bytes.Buffer
}

func newRig(t *testing.T, admin Credentials) *rig {
	r := &rig{T: t, path: filepath.Join(t.TempDir(), "settings.db")}
	var err error
	r.store, err = kv.Open(r.path)
	r.must(err)
	t.Cleanup(func() { r.must(r.store.Close()) })
	r.restart(admin)
	return r
}

func given(user, text string) Credentials { return Credentials{user, secret.New(text)} }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) restart(admin Credentials) {
	var err error
	r.Local, err = Open(Options{KV: r.store, Admin: admin, Rounds: 1, Lifetime: time.Hour, Log: slog.New(slog.NewTextHandler(&r.log, nil))})
	r.must(err)
	r.must(r.Close())
}

func (r *rig) try(user, text, from string) (string, error) {
	token, _, err := r.SignIn(r.Context(), Attempt{User: user, Password: secret.New(text), From: netip.MustParseAddr(from), Issuer: "https://flows.test/nifi-api"})
	return token, err
}

func (r *rig) want(reason refusal.Reason, user, text, from string) string {
	r.Helper()
	token, err := r.try(user, text, from)
	if refusal.Of(err) != reason || reason == refusal.None && err != nil {
		r.Fatalf("%s from %s: got %v, want the reason %d", user, from, err, reason)
	}
	return token
}

func (r *rig) valid(token string) bool {
	_, err := r.Identify(token)
	return err == nil
}

func TestTheFirstStartMakesUpAPassword(t *testing.T) {
	r := newRig(t, Credentials{})
	generated := r.Generated.Reveal()
	token := r.want(refusal.None, "admin", generated, "::1")
	r.restart(Credentials{})
	if r.Generated.IsSet() || !r.valid(token) {
		t.Errorf("after a restart, a new password: %v; the token holds: %v", r.Generated.IsSet(), r.valid(token))
	}
	r.want(refusal.None, "admin", generated, "::1")
	r.want(refusal.Invalid, generated, "admin", "::1") // the fields swapped

	stored, err := os.ReadFile(r.path)
	r.must(err)
	for _, text := range []string{generated, token[strings.LastIndex(token, "."):]} {
		if bytes.Contains(stored, []byte(text)) || strings.Contains(r.log.String(), text) {
			t.Errorf("%s is in the store or the log", text)
		}
	}
	for _, line := range []string{`msg="signed in" user=admin address=::1`, `msg="a sign-in failed" user=(unknown)`} {
		if !strings.Contains(r.log.String(), line) {
			t.Errorf("no %s in %s", line, &r.log)
		}
	}
}

func TestGivenCredentialsReplaceTheStoredOnes(t *testing.T) {
	r := newRig(t, given("ann", password))
	token := r.want(refusal.None, "ann", password, "::1")
	if r.restart(given("", password)); !r.valid(token) || r.Admin != "ann" {
		t.Error("the same password changed the account")
	}
	r.restart(given("ann", "another password"))
	r.want(refusal.Invalid, "ann", password, "::1")
	if r.restart(Credentials{}); r.valid(token) {
		t.Error("a token outlived its password")
	}
	r.restart(Credentials{User: "bob"})
	r.want(refusal.Invalid, "ann", "another password", "::1")
	r.want(refusal.None, "bob", "another password", "::1")
}

func TestResetMendsAnAccountAndRevokesTokens(t *testing.T) {
	r := newRig(t, given("ann", password))
	token := r.want(refusal.None, "ann", password, "::1")
	r.must(r.store.Update(func(w kv.Writer) error { w.Put(accountsTable, adminKey, []byte(`{"user":"ann"}`)); return nil }))
	if _, err := Open(Options{KV: r.store}); err == nil || !strings.Contains(err.Error(), "reset-password") {
		t.Errorf("opening a damaged account: %v", err)
	}
	now, err := Reset(r.store, Credentials{})
	r.must(err)
	if r.restart(Credentials{}); r.valid(token) || r.account.Rounds != defaultRounds {
		t.Errorf("the token holds: %v; rounds: %d", r.valid(token), r.account.Rounds)
	}
	r.want(refusal.None, "ann", now.Password.Reveal(), "::1")
}

func TestBadCredentialsAreRefused(t *testing.T) {
	for want, c := range map[string]Credentials{
		"from 12":     given("", "short"),
		"to 1024":     given("", strings.Repeat("x", MaxPassword+1)),
		"line break":  given("", password+"\nmore"),
		"parenthesis": {User: "(runnel)"},
		"spaces":      {User: "ann "},
		"at most":     {User: strings.Repeat("a", MaxUser+1)},
	} {
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTokensExpireAndAreRevoked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, given("ann", password))
		kept, dropped := r.want(refusal.None, "ann", password, "::1"), r.want(refusal.None, "ann", password, "::1")
		var claims struct {
			Sub, Iss, Aud string
			Exp           int64
		}
		payload, err := base64.RawURLEncoding.DecodeString(strings.Split(kept, ".")[1])
		r.must(errors.Join(err, json.Unmarshal(payload, &claims)))
		if claims.Sub != "ann" || claims.Iss != "https://flows.test/nifi-api" || claims.Aud != claims.Iss || claims.Exp != time.Now().Add(time.Hour).Unix() {
			t.Errorf("the claims are %s", payload)
		}
		if r.valid(kept[:strings.LastIndex(kept, ".")+1]) || r.valid("") {
			t.Error("a token with no signature is taken")
		}
		stream := func(token string) (*Session, context.Context) {
			s, err := r.Identify(token)
			r.must(err)
			ctx, cancel := s.Bind(t.Context())
			t.Cleanup(cancel)
			return s, ctx
		}
		s, ctx := stream(dropped)
		r.must(r.SignOut(s))
		<-ctx.Done()
		if r.restart(Credentials{}); r.valid(dropped) || !r.valid(kept) {
			t.Error("a restart mixed up which token was revoked")
		}

		_, ctx = stream(kept)
		began := time.Now()
		if <-ctx.Done(); time.Since(began) != time.Hour || r.valid(kept) {
			t.Errorf("the stream ended after %v; the token holds: %v", time.Since(began), r.valid(kept))
		}
		r.want(refusal.None, "ann", password, "::1")
		if r.restart(Credentials{}); len(r.sessions.byKey) != 1 {
			t.Errorf("%d sessions are stored", len(r.sessions.byKey))
		}
	})
}

func TestTheOldestSessionGivesWay(t *testing.T) {
	r := newRig(t, given("ann", password))
	oldest := r.want(refusal.None, "ann", password, "::1")
	for i := range maxSessions - 1 {
		key := fmt.Sprint(i)
		r.sessions.byKey[key] = (&Session{Expires: time.Now().Add(2 * time.Hour)}).begin(key)
	}
	if newest := r.want(refusal.None, "ann", password, "::1"); r.valid(oldest) || !r.valid(newest) || len(r.sessions.byKey) != maxSessions {
		t.Errorf("%d sessions; the oldest holds: %v", len(r.sessions.byKey), r.valid(oldest))
	}
}

type fullDisk struct{ kv.Store }

func (fullDisk) Update(func(kv.Writer) error) error { return errors.New("no space left on device") }

func TestAFullDiskKeepsNobodyOut(t *testing.T) {
	r := newRig(t, given("ann", password))
	r.store = fullDisk{r.store}
	r.restart(Credentials{})
	token := r.want(refusal.None, "ann", password, "::1")
	s, err := r.Identify(token)
	r.must(err)
	if err := r.SignOut(s); err == nil || r.valid(token) {
		t.Errorf("signing out: %v; the token holds: %v", err, r.valid(token))
	}
}

func TestOneAddressGetsFewGuesses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, given("ann", password))
		_, known := r.try("ann", "wrong", "2001:db8::1")
		_, unknown := r.try("bob", password, "2001:db8::2")
		if known.Error() != unknown.Error() {
			t.Errorf("%v differs from %v", known, unknown)
		}
		for i := 2; i < addressBurst; i++ {
			r.want(refusal.Invalid, fmt.Sprint("user", i), "wrong", fmt.Sprint("2001:db8::1:", i))
		}
		_, err := r.try("ann", password, "2001:db8::ffff")
		if throttled, _ := errors.AsType[Throttled](err); throttled.Wait != addressInterval {
			t.Fatalf("the right password, from the same network: %v", err)
		}
		time.Sleep(addressInterval)
		r.want(refusal.Invalid, "ann", "wrong", "2001:db8::1")
		r.want(refusal.TooMany, "ann", "wrong", "2001:db8::1")
		time.Sleep(addressInterval)
		r.want(refusal.None, "ann", password, "2001:db8::1")
	})
}

func TestStrangersCannotLockOutTheAdministrator(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, given("ann", password))
		r.want(refusal.None, "ann", password, "198.51.100.7")
		r.restart(Credentials{})
		// A name that does not exist is limited alike, so the limit gives none away.
		for _, user := range []string{"bob", "ann"} {
			time.Sleep(time.Hour)
			for i := range accountBurst {
				r.want(refusal.Invalid, user, "wrong", fmt.Sprint("192.0.2.", i))
			}
			r.want(refusal.TooMany, user, password, "203.0.113.1")
		}
		r.want(refusal.None, "ann", password, "198.51.100.7")
		r.want(refusal.None, "ann", password, "127.0.0.1")
		time.Sleep(accountInterval)
		r.want(refusal.None, "ann", password, "203.0.113.1")
	})
}

func TestHashesTakeTurnsAndTheQueueIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRig(t, given("ann", password)).guard
		stranger, release, checks := netip.MustParseAddr("192.0.2.1"), make(chan struct{}), 0
		for range maxWaiting {
			go func() { _, _ = g.try(t.Context(), "ann", stranger, func() bool { checks++; <-release; return false }) }()
		}
		synctest.Wait()
		pass := func() bool { return true }
		if _, err := g.try(t.Context(), "ann", stranger, pass); refusal.Of(err) != refusal.TooMany || checks != 1 {
			t.Errorf("with %d checks begun, one more got %v", checks, err)
		}
		if right, err := g.try(t.Context(), "ann", netip.IPv6Loopback(), pass); !right {
			t.Errorf("strangers held up loopback: %v", err)
		}
		close(release)
		if synctest.Wait(); checks != addressBurst {
			t.Errorf("guessing in parallel got %d checks", checks)
		}
	})
}

func TestANewPasswordLeavesNoMomentForOldTokens(t *testing.T) {
	r := newRig(t, given("ann", password))
	token := r.want(refusal.None, "ann", password, "127.0.0.1")
	// The hash of the new password takes long enough to be still at work.
	slow := account{}.named("ann", 100_000)
	slow.Hash = r.account.Hash
	data, err := json.Marshal(slow)
	r.must(err)
	r.must(r.store.Update(func(w kv.Writer) error {
		w.Put(accountsTable, adminKey, data)
		return nil
	}))
	l, err := Open(Options{KV: r.store, Admin: given("ann", "another password")})
	r.must(err)
	if _, err := l.Identify(token); refusal.Of(err) != refusal.Unauthenticated {
		t.Errorf("the old token got %v", err)
	}
	r.must(l.Close())
}
