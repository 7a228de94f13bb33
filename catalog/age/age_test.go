package age

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"filippo.io/age"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func newIdentity(t *testing.T) *age.X25519Identity {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		t.Fatal(err)
	}
	return identity
}

func encrypted(t *testing.T, recipients, encoding, content string) string {
	run := componenttest.New(t, EncryptContentAge, "Public Key Recipients", recipients, "File Encoding", encoding)
	run.Enqueue(content)
	run.Drain()
	return string(run.Next("success").Bytes)
}

func TestRoundTripAroundTheChunkSize(t *testing.T) {
	first, second := newIdentity(t), newIdentity(t)
	run := componenttest.New(t, DecryptContentAge, "Private Key Identities", second.String())
	for _, encoding := range []string{"BINARY", "ASCII"} {
		for _, size := range []int{0, 1, 65535, 65536, 65537, 131072} {
			content := strings.Repeat("x", size)
			run.Enqueue(encrypted(t, first.Recipient().String()+"\n"+second.Recipient().String(), encoding, content))
			run.Drain()
			run.Next("success").Content(content)
		}
	}
}

func TestDamagePassesNothingOn(t *testing.T) {
	identity := newIdentity(t)
	whole := encrypted(t, identity.Recipient().String(), "BINARY", strings.Repeat("x", 2*65536))
	changed := []byte(whole)
	changed[len(changed)-100] ^= 1
	run := componenttest.New(t, DecryptContentAge, "Private Key Identities", identity.String())
	for content, reason := range map[string]string{
		string(changed):             "damaged",
		whole[:len(whole)-1]:        "cut short",
		whole[:len(whole)-65536-16]: "cut short",
		whole[:40]:                  "cut short",
		whole + whole:               "damaged",
		"plain":                     "not in the age format",
		encrypted(t, newIdentity(t).Recipient().String(), "BINARY", "x"): "none of the keys",
	} {
		run.Enqueue(content)
		run.Drain()
		run.Next("failure").Content(content).Reason(reason)
	}
	run.None("success")
}

func TestArmorAsEditorsSaveIt(t *testing.T) {
	identity := newIdentity(t)
	run := componenttest.New(t, DecryptContentAge, "Private Key Identities", "\ufeff# mine\r\n\r\n  "+identity.String()+"\r\n")
	run.Enqueue("\ufeff\r\n" + strings.ReplaceAll(encrypted(t, identity.Recipient().String(), "ASCII", "hello"), "\n", "\r\n") + "\r\n")
	run.Drain()
	run.Next("success").Content("hello")
}

func TestPostQuantumKeys(t *testing.T) {
	identity, err := age.GenerateHybridIdentity()
	if err != nil {
		t.Fatal(err)
	}
	run := componenttest.New(t, DecryptContentAge, "Private Key Identities", identity.String())
	run.Enqueue(encrypted(t, identity.Recipient().String(), "BINARY", "hello"))
	run.Drain()
	run.Next("success").Content("hello")

	mixed := identity.Recipient().String() + "\n" + newIdentity(t).Recipient().String()
	componenttest.New(t, EncryptContentAge, "Public Key Recipients", mixed).Invalid("incompatible")
}

func TestKeysFromAURL(t *testing.T) {
	identity := newIdentity(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(identity.String()))
	}))
	defer server.Close()
	run := componenttest.New(t, DecryptContentAge, "Private Key Source", "RESOURCES", "Private Key Identity Resources", "testdata/throwaway.key, "+server.URL)
	if step := run.Verify()[len(run.Verify())-1]; step.Outcome != component.Successful || step.Explanation != "Keys found: 2." {
		t.Errorf("verification gave %+v", step)
	}
	run.Enqueue(encrypted(t, identity.Recipient().String(), "BINARY", "hello"))
	run.Drain()
	run.Next("success").Content("hello")
}
