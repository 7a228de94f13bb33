package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/store/kv"
)

const (
	sessionsTable = "sessions"
	// maxSessions bounds a script that signs in for every call. The oldest give way.
	maxSessions = 10_000
)

// Session is the time from a sign-in to its end.
type Session struct {
	User    string    `json:"user"`
	Expires time.Time `json:"expires"`

	key     string
	revoked context.Context
	revoke  context.CancelFunc
}

// Bind returns a context that ends when the session does, so no stream outlives its token.
func (s *Session) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithDeadline(ctx, s.Expires)
	stop := context.AfterFunc(s.revoked, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (s *Session) begin(key string) *Session {
	s.key = key
	s.revoked, s.revoke = context.WithCancel(context.Background())
	return s
}

// newSession makes a token that is a JWT, since clients read their name and its expiry
// from it. The server never reads it: it knows a token by its hash. So the signing
// key is thrown away, and nothing in the data folder can make or recover a token.
func newSession(user, issuer string, lifetime time.Duration) (token string, s *Session) {
	now := time.Now()
	s = &Session{User: user, Expires: now.Add(lifetime).Round(0)}
	claims, _ := json.Marshal(map[string]any{ // strings and numbers always encode
		"sub": user, "preferred_username": user, "iss": issuer, "aud": issuer, "jti": uuid.NewString(),
		"iat": now.Unix(), "nbf": now.Unix(), "exp": s.Expires.Unix(),
	})
	encode := base64.RawURLEncoding.EncodeToString
	token = encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(claims)
	signer := hmac.New(sha256.New, []byte(rand.Text()+rand.Text()))
	signer.Write([]byte(token))
	token += "." + encode(signer.Sum(nil))
	return token, s.begin(keyOf(token))
}

func keyOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// sessions is those in force. Expired ones are dropped at the next sign-in, so nothing polls.
type sessions struct {
	store kv.Store
	mu    sync.RWMutex
	byKey map[string]*Session
}

func loadSessions(store kv.Store) (*sessions, error) {
	all := &sessions{store: store, byKey: map[string]*Session{}}
	return all, store.View(func(r kv.Reader) error {
		for key, data := range r.Ascend(sessionsTable, "") {
			s := &Session{}
			if json.Unmarshal(data, s) != nil {
				s = &Session{} // which has expired
			}
			all.byKey[key] = s.begin(key)
		}
		return nil
	})
}

func (all *sessions) find(token string) *Session {
	key := keyOf(token)
	all.mu.RLock()
	defer all.mu.RUnlock()
	if s := all.byKey[key]; s != nil && time.Now().Before(s.Expires) {
		return s
	}
	return nil
}

// add puts a session in force, even if it fails to store it.
func (all *sessions) add(s *Session) error {
	dropped := all.admit(s)
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return all.store.Update(func(w kv.Writer) error {
		for _, key := range dropped {
			w.Delete(sessionsTable, key)
		}
		w.Put(sessionsTable, s.key, data)
		return nil
	})
}

func (all *sessions) admit(s *Session) (dropped []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	drop := func(old *Session) {
		all.end(old)
		dropped = append(dropped, old.key)
	}
	var oldest *Session
	now := time.Now()
	for _, other := range all.byKey {
		if !now.Before(other.Expires) {
			drop(other)
		} else if oldest == nil || other.Expires.Before(oldest.Expires) {
			oldest = other
		}
	}
	if len(all.byKey) >= maxSessions {
		drop(oldest)
	}
	all.byKey[s.key] = s
	return dropped
}

// remove ends a session, even if it fails to store that.
func (all *sessions) remove(s *Session) error {
	err := all.store.Update(func(w kv.Writer) error {
		w.Delete(sessionsTable, s.key)
		return nil
	})
	all.mu.Lock()
	defer all.mu.Unlock()
	all.end(s)
	if err != nil {
		return fmt.Errorf("the token is revoked only until the server stops, because that could not be stored: %w", err)
	}
	return nil
}

// endAll leaves the store to the caller.
func (all *sessions) endAll() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byKey {
		all.end(s)
	}
}

func (all *sessions) end(s *Session) {
	s.revoke()
	delete(all.byKey, s.key)
}
