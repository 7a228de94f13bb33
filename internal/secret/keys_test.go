package secret_test

import (
	"bytes"
	"testing"

	"runnel.example/runnel/internal/secret"
)

func TestAValueOutlivesAMissingKey(t *testing.T) {
	parse := func(text string) *secret.Keys {
		keys, err := secret.ParseKeys(text)
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}
	old, other := secret.NewKey(), secret.NewKey()
	sealed := parse(old).Seal(secret.New("hunter2"))
	locked := parse(other).Open(sealed)
	if bytes.Contains(sealed, []byte("hunter2")) || !locked.Locked() || !locked.IsSet() || locked.Reveal() != "" {
		t.Fatalf("sealed as %q, and locked is %v", sealed, locked.Locked())
	}
	if got := parse(other + "\r\n\n" + old).Open(parse(other).Seal(locked)).Reveal(); got != "hunter2" {
		t.Errorf("with the key back it is %q", got)
	}
	if parse("\ufeff" + old).Open(sealed).Locked() {
		t.Error("a byte order mark became part of the key")
	}
	for _, weak := range []string{"", "password"} {
		if _, err := secret.ParseKeys(weak); err == nil {
			t.Errorf("%q passed as a key", weak)
		}
	}
}
