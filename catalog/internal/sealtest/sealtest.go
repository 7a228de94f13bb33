// Package sealtest has the property test for processors that encrypt or sign, and those that undo it.
// A package that uses it imports internal/rapidseed.
package sealtest

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/component/componenttest"
)

// Slack says whether a format has bytes that do not count, such as the line breaks of armor.
type Slack bool

// With SomeSlack a damaged message may pass, but only with the right content.
const (
	NoSlack   Slack = false
	SomeSlack Slack = true
)

// Check tests that open gives back what seal was given, and that a message with one
// byte changed, or cut short, goes to failure unchanged.
func Check(t *testing.T, seal, open *componenttest.Run, slack Slack) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		content := Content(t)
		sealed, ok := Through(t, seal, content)
		if !ok {
			t.Fatal("the content could not be sealed")
		}
		if opened, ok := Through(t, open, sealed); !ok || !bytes.Equal(opened, content) {
			t.Fatalf("the intact message gave %d bytes for %d, success %t", len(opened), len(content), ok)
		}
		for _, damaged := range Damage(t, sealed) {
			if opened, ok := Through(t, open, damaged); ok && (slack == NoSlack || !bytes.Equal(opened, content)) {
				t.Fatalf("a damaged message passed, with %d bytes for %d", len(opened), len(content))
			}
		}
	})
}

// Content draws random bytes: a few, or about the 64 KB at which formats begin a new chunk.
func Content(t *rapid.T) []byte {
	content := make([]byte, rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(0, 2000), rapid.IntRange(65500, 65570)).Draw(t, "size"))
	_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")}).Read(content) // never fails
	return content
}

// Damage draws two copies of a message that is not empty: one with a byte changed, and one cut short.
func Damage(t *rapid.T, whole []byte) [2][]byte {
	place := func(label string) int {
		at := rapid.IntRange(0, len(whole)-1).Draw(t, label)
		if rapid.Bool().Draw(t, "from the end") { // small numbers are drawn most
			return len(whole) - 1 - at
		}
		return at
	}
	changed := bytes.Clone(whole)
	changed[place("changed at")] ^= rapid.ByteMin(1).Draw(t, "bits")
	return [2][]byte{changed, whole[:place("cut at")]}
}

// Through returns what a processor sends to success, or false if it sent the content to failure unchanged.
func Through(t *rapid.T, run *componenttest.Run, content []byte, attributes ...string) (result []byte, ok bool) {
	run.Enqueue(string(content), attributes...)
	run.Drain()
	passed, failed := run.All("success"), run.All("failure")
	switch {
	case len(passed)+len(failed) != 1:
		t.Fatalf("one FlowFile became %d in success and %d in failure", len(passed), len(failed))
	case len(passed) == 1:
		return passed[0].Bytes, true
	case !bytes.Equal(failed[0].Bytes, content):
		t.Fatal("the content in failure is not the original")
	}
	return nil, false
}
