// Package age holds the processors that encrypt and decrypt in the age format.
package age

import "runnel.example/runnel/component"

// All lists the family's components.
var All = []*component.Type{DecryptContentAge, EncryptContentAge}

const artifact = "nifi-cipher-nar"

const sharedDetails = `

Keys are one to a line, as age-keygen writes them; blank lines and lines that begin with # are passed over. X25519 and post-quantum hybrid keys work; passphrases, SSH keys and plugins do not. Files and URLs are read when the processor starts.

Content of any size is streamed. Tested in both directions with the age program and with NiFi.`
