package auth

import (
	"bytes"
	"cmp"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
)

// The limits on credentials, in characters.
const (
	MinPassword = 12
	MaxPassword = 1024
	MaxUser     = 256
)

const (
	defaultUser = "admin"

	// PBKDF2 needs no memory, so a flood of guesses cannot take any from the flow.
	scheme        = "pbkdf2-sha256"
	defaultRounds = 600_000
	saltBytes     = 16

	accountsTable = "accounts"
	adminKey      = "administrator"
)

// Credentials are a name and a password. Either may be left out.
type Credentials struct {
	User     string
	Password secret.Value
}

// Check refuses what no account may have.
func (c Credentials) Check() error {
	length := utf8.RuneCountInString(c.Password.Reveal())
	switch {
	case utf8.RuneCountInString(c.User) > MaxUser:
		return fmt.Errorf("a user name may have at most %d characters", MaxUser)
	case !utf8.ValidString(c.User) || strings.ContainsFunc(c.User, unicode.IsControl) || strings.TrimSpace(c.User) != c.User:
		return errors.New("a user name must be text with no control characters, and no spaces at its ends")
	case strings.HasPrefix(c.User, "("):
		return errors.New("names that begin with a parenthesis are kept for Runnel itself")
	case c.Password.IsSet() && (length < MinPassword || length > MaxPassword):
		return fmt.Errorf("the administrator's password must have from %d to %d characters", MinPassword, MaxPassword)
	case strings.ContainsFunc(c.Password.Reveal(), unicode.IsControl):
		return errors.New("the administrator's password has a line break or another control character, which nobody could type")
	}
	return nil
}

func newPassword() secret.Value { return secret.New(strings.ToLower(rand.Text())) }

// account is the administrator as stored. It has no Hash if there is none.
type account struct {
	User   string `json:"user"`
	Scheme string `json:"scheme"`
	Rounds int    `json:"rounds"`
	Salt   []byte `json:"salt"`
	Hash   []byte `json:"hash"`
}

func loadAccount(store kv.Store) (a account, err error) {
	err = store.View(func(r kv.Reader) error {
		data := r.Get(accountsTable, adminKey)
		if data == nil {
			return nil
		}
		if json.Unmarshal(data, &a) != nil || a.Scheme != scheme || a.Rounds < 1 || len(a.Hash) != sha256.Size || len(a.Salt) != saltBytes {
			return errors.New("the administrator's account does not read; make it anew with 'runnel reset-password'")
		}
		return nil
	})
	return a, err
}

// named returns the account under a name, if one is given, and ready to hash with.
func (a account) named(user string, rounds int) account {
	if a.Hash == nil {
		a.Scheme, a.Rounds, a.Salt = scheme, rounds, make([]byte, saltBytes)
		rand.Read(a.Salt)
	}
	a.User = cmp.Or(user, a.User, defaultUser)
	return a
}

func (a *account) hash(password secret.Value) []byte {
	hash, err := pbkdf2.Key(sha256.New, password.Reveal(), a.Salt, a.Rounds, sha256.Size)
	if err != nil {
		panic(err) // only for sizes that this file does not use
	}
	return hash
}

func (a *account) accepts(user string, hash []byte) bool {
	given, own := sha256.Sum256([]byte(user)), sha256.Sum256([]byte(a.User))
	return subtle.ConstantTimeCompare(given[:], own[:])&subtle.ConstantTimeCompare(hash, a.Hash) == 1
}

func (a *account) same(other account) bool {
	return a.User == other.User && bytes.Equal(a.Hash, other.Hash)
}

// replace stores the account, and drops the sessions of the one before.
func (a *account) replace(store kv.Store) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return store.Update(func(w kv.Writer) error {
		var keys []string
		for key := range w.Ascend(sessionsTable, "") {
			keys = append(keys, key)
		}
		for _, key := range keys {
			w.Delete(sessionsTable, key)
		}
		w.Put(accountsTable, adminKey, data)
		return nil
	})
}

// Reset gives the administrator a new password and revokes all tokens, while no server
// has the store. It keeps the name and makes up a password, unless they are given.
func Reset(store kv.Store, given Credentials) (Credentials, error) {
	if err := given.Check(); err != nil {
		return Credentials{}, err
	}
	stored, _ := loadAccount(store) // this is also the cure for one that does not read
	a := account{User: stored.User}.named(given.User, defaultRounds)
	if !given.Password.IsSet() {
		given.Password = newPassword()
	}
	a.Hash = a.hash(given.Password)
	return Credentials{a.User, given.Password}, a.replace(store)
}
