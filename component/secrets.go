package component

import "strings"

// Secrets are values to keep out of messages.
type Secrets []string

// Scrub hides the secrets in a message. Very short ones are left, since hiding
// every "a" would give the secret away.
func (s Secrets) Scrub(message string) string {
	for _, secret := range s {
		if len(secret) >= 4 {
			message = strings.ReplaceAll(message, secret, "********")
		}
	}
	return message
}
