package plan

import "strings"

// Secrets are values to keep out of messages.
type Secrets []string

// Secrets returns the sensitive values of a valid component and of its services.
func (e *Extension) Secrets() Secrets {
	secrets := append(Secrets{}, e.Checked.Secrets...)
	for _, s := range e.AllServices() {
		secrets = append(secrets, s.Checked.Secrets...)
	}
	return secrets
}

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
