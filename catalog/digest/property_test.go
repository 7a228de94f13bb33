package digest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/sealtest"
	"runnel.example/runnel/component/componenttest"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestOnlyTheRightContentAndCodePass(t *testing.T) {
	const key = "throwaway"
	run := componenttest.New(t, VerifyContentMAC, "Message Authentication Code Algorithm", hmacSHA256,
		"Message Authentication Code", "${code}", "Secret Key Encoding", asText, "Secret Key", key)
	rapid.Check(t, func(t *rapid.T) {
		content := append(sealtest.Content(t), '.')
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write(content)
		code := mac.Sum(nil)
		passes := func(content, code []byte) bool {
			result, ok := sealtest.Through(t, run, content, "code", hex.EncodeToString(code))
			if ok && !bytes.Equal(result, content) {
				t.Fatal("the content was changed")
			}
			return ok
		}
		if !passes(content, code) {
			t.Fatal("the right code failed")
		}
		contents, codes := sealtest.Damage(t, content), sealtest.Damage(t, code)
		for i := range contents {
			if passes(contents[i], code) || passes(content, codes[i]) {
				t.Fatal("damaged content, or a damaged code, passed")
			}
		}
	})
}
