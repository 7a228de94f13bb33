package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Logins is what a user's sign-ins have left. Each is filed under its server's URL, so a
// token or a certificate is never used for another.
type Logins struct {
	// Current is the server of the last sign-in.
	Current string           `json:"current,omitempty"`
	Servers map[string]Login `json:"servers"`
}

// Login is what is kept for one server. Signing out removes only the token.
type Login struct {
	User  string `json:"user,omitempty"`
	Token string `json:"token,omitempty"`
	// Trusted is certificates in PEM.
	Trusted string `json:"trusted,omitempty"`
}

func loginsFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "runnel", "logins.json"), err
}

// LoadLogins reads the user's file. There need be none, nor a home folder.
func LoadLogins() (Logins, error) {
	var l Logins
	if path, err := loginsFile(); err == nil {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return l, err
		}
		if err == nil && json.Unmarshal(data, &l) != nil { // whose message may quote a token
			return l, fmt.Errorf("%s is damaged; delete it, and sign in again", path)
		}
	}
	if l.Servers == nil {
		l.Servers = map[string]Login{}
	}
	return l, nil
}

// UpdateLogins replaces the file in one step, with one that only its owner can read.
func UpdateLogins(change func(*Logins)) error {
	path, err := loginsFile()
	if err != nil {
		return fmt.Errorf("there is nowhere to keep the sign-in: %w", err)
	}
	l, err := LoadLogins()
	if err != nil {
		return err
	}
	change(&l)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(path), "logins-*") // with mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	if err := errors.Join(json.NewEncoder(next).Encode(l), next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}
