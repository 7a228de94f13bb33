// Package auth knows who a caller is: accounts, sign-in, tokens, and the limits on guessing.
// It knows nothing of HTTP, and nothing of what a user may do.
package auth

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"time"

	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
)

// DefaultLifetime is how long a token lasts, unless [Options] say otherwise.
const DefaultLifetime = 12 * time.Hour

// Authenticator is all that the API needs of a way to sign in.
type Authenticator interface {
	// SignIn returns a new token.
	SignIn(context.Context, Attempt) (token string, s *Session, err error)
	// Identify returns the session of a token that is in force.
	Identify(token string) (*Session, error)
	// SignOut ends a session for good.
	SignOut(*Session) error
}

// Attempt is one try at signing in.
type Attempt struct {
	User     string
	Password secret.Value
	From     netip.Addr
	// Issuer is the URL of the API, which the token names.
	Issuer string
}

// Options set up a [Local].
type Options struct {
	KV  kv.Store
	Log *slog.Logger
	// Admin is what the operator gave, if anything. It replaces what is stored.
	Admin    Credentials
	Lifetime time.Duration
	// Rounds is the cost of a password's hash. Only tests lower it.
	Rounds int
}

// Local signs in the administrator whom the node itself keeps.
type Local struct {
	// Admin is the administrator's name.
	Admin string
	// Generated is set if Open made up the password, which is never to be had again.
	Generated secret.Value

	log      *slog.Logger
	lifetime time.Duration
	sessions *sessions
	guard    *guard

	// A hash is slow on purpose, so the server starts without it: account.Hash is
	// there, and stored, once hashed is closed.
	account account
	hashed  chan struct{}
}

// Open loads the account and its sessions, and makes the account if there is none.
func Open(opts Options) (*Local, error) {
	l := &Local{
		log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), lifetime: cmp.Or(opts.Lifetime, DefaultLifetime),
		hashed: make(chan struct{}),
	}
	if err := opts.Admin.Check(); err != nil {
		return nil, err
	}
	stored, err := loadAccount(opts.KV)
	if err != nil {
		return nil, err
	}
	if l.sessions, err = loadSessions(opts.KV); err != nil {
		return nil, err
	}
	if l.guard, err = loadGuard(opts.KV); err != nil {
		return nil, err
	}
	password := opts.Admin.Password
	if !password.IsSet() && stored.Hash == nil {
		l.Generated = newPassword()
		password = l.Generated
	}
	l.account = stored.named(opts.Admin.User, cmp.Or(opts.Rounds, defaultRounds))
	l.Admin = l.account.User
	go l.settle(opts.KV, stored, password)
	return l, nil
}

// settle brings the stored account up to date.
func (l *Local) settle(store kv.Store, stored account, password secret.Value) {
	defer close(l.hashed)
	if password.IsSet() {
		l.account.Hash = l.account.hash(password)
	}
	if l.account.same(stored) {
		return
	}
	l.sessions.endAll()
	if err := l.account.replace(store); err != nil {
		l.log.Error("the administrator's account could not be stored, so it holds only until the server stops", "error", err)
	} else if stored.Hash != nil {
		l.log.Info("the administrator's name or password has changed, so all earlier tokens are revoked", "user", l.Admin)
	}
}

// Close waits until the account is stored.
func (l *Local) Close() error {
	<-l.hashed
	return nil
}

// SignIn implements [Authenticator]. An unknown user costs the same work, and gets the
// same answer, as a wrong password.
func (l *Local) SignIn(ctx context.Context, a Attempt) (string, *Session, error) {
	right, err := l.guard.try(ctx, a.User, a.From, func() bool {
		hash := l.account.hash(a.Password)
		<-l.hashed
		return l.account.accepts(a.User, hash)
	})
	if err != nil {
		return "", nil, err
	}
	if !right {
		l.logFailure(a)
		// As in NiFi, this is a bad request and not a 401.
		return "", nil, refusal.Invalid.Errorf("the user name or the password is wrong")
	}
	token, s := newSession(a.User, a.Issuer, l.lifetime)
	// A full disk must not keep out the one who could make room.
	if err := cmp.Or(l.sessions.add(s), l.guard.remember(a.From)); err != nil {
		l.log.Warn("a sign-in could not be stored, so its token may end when the server stops", "error", err)
	}
	l.log.Info("signed in", "user", a.User, "address", a.From)
	return token, s, nil
}

func (l *Local) logFailure(a Attempt) {
	user := a.User
	if user != l.Admin {
		user = "(unknown)" // it may be a password, typed into the wrong field
	}
	attrs := []any{"user", user, "address", a.From}
	if wait := l.guard.wait(a.User, a.From); wait > 0 {
		attrs = append(attrs, "refusing_for", wait.Round(time.Second))
	}
	l.log.Warn("a sign-in failed", attrs...)
}

// Identify implements [Authenticator].
func (l *Local) Identify(token string) (*Session, error) {
	if s := l.sessions.find(token); s != nil {
		// Only the hash tells whether this start has a new password, which revokes the stored sessions.
		if <-l.hashed; s.revoked.Err() == nil {
			return s, nil
		}
	}
	return nil, refusal.Unauthenticated.Errorf("the token has expired, was revoked, or is not from this server; sign in again")
}

// SignOut implements [Authenticator].
func (l *Local) SignOut(s *Session) error {
	l.log.Info("signed out", "user", s.User)
	return l.sessions.remove(s)
}
