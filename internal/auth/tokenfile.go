package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// TokenFile is the path of a file that holds a lasting token, for a program that cannot
// sign in. It is read at each use, so the token is replaced or revoked with no restart.
type TokenFile string

// lastingToken is what a Bearer header can carry. Nothing slows down guesses at it, so it must be long.
var lastingToken = regexp.MustCompile(`^[!-~]{32,1000}$`)

func (f TokenFile) read() (string, error) {
	data, err := os.ReadFile(string(f))
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if !lastingToken.MatchString(token) {
		return "", fmt.Errorf("%s must hold one token of 32 to 1,000 ASCII characters with no spaces, such as 'openssl rand -hex 32' prints", f)
	}
	return token, nil
}

// Check says why a file that is named can accept no token.
func (f TokenFile) Check() (err error) {
	if f != "" {
		_, err = f.read()
	}
	return err
}

// Accepts reports whether the file holds a token now.
func (f TokenFile) Accepts(token string) bool {
	own, err := f.read()
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(own))
	return err == nil && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}
