package digest

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"

	"runnel.example/runnel/component"
)

// VerifyContentMAC checks the content against an HMAC.
var VerifyContentMAC = component.Transform("org.apache.nifi.processors.cipher.VerifyContentMAC",
	"Checks the content against a message authentication code made with a shared key.", declareVerifyMAC).In("nifi-cipher-nar")

const (
	asText, asHex, asBase64 = "UTF8", "HEXADECIMAL", "BASE64"
	hmacSHA256, hmacSHA512  = "HmacSHA256", "HmacSHA512"
)

const macDetails = "For a webhook that sends `sha256=CODE` in a header, give the code as `${'X-Hub-Signature-256':substringAfter('=')}`." + `

Codes are compared in constant time. A FlowFile that fails does not get mac.calculated: that is the code that would make forged content pass.

Tested with the vectors of RFC 4231, and against NiFi.`

func declareVerifyMAC(s *component.Spec) component.TransformFunc {
	algorithm := component.Prop(s, "Message Authentication Code Algorithm", component.OneOf(hmacSHA256, hmacSHA512), "How the code was made.").
		Formerly("mac-algorithm")
	encoding := component.Prop(s, "Message Authentication Code Encoding", component.OneOf(asHex, asBase64), "How the code is written.").
		Default(asHex).Formerly("message-authentication-code-encoding")
	code := component.Expr(s, "Message Authentication Code", component.NonEmpty, "The code that came with the content.").
		Formerly("message-authentication-code")
	keyEncoding := component.Prop(s, "Secret Key Encoding", component.OneOf(asText, asHex, asBase64), "How the key is written.").
		Default(asHex).Formerly("secret-key-encoding")
	keyText := component.Prop(s, "Secret Key", component.NonEmpty, "The key that is shared with the sender.").Sensitive().Formerly("secret-key")
	success := s.Relationship("success", "FlowFiles whose code is right.")
	s.Failure("failure", "FlowFiles whose code is wrong, missing or malformed.")
	calculatedAttr := s.Writes("mac.calculated", "The code, on success only.")
	encodingAttr := s.Writes("mac.encoding", "How the code is written.")
	algorithmAttr := s.Writes("mac.algorithm", "How the code was made.")
	s.Tags("authentication", "hmac", "mac", "signature", "webhook")
	s.Details(macDetails)
	s.FreeOfEffects()

	var key []byte
	s.Validate(func() (err error) {
		// The decoder's error would quote a part of the key.
		if key, err = decode(keyEncoding.Get(), keyText.Get()); err != nil || len(key) == 0 {
			return keyText.Invalidf("is not valid %s", keyEncoding.Get())
		}
		return nil
	})
	hashes := sync.Pool{New: func() any {
		if algorithm.Get() == hmacSHA512 {
			return hmac.New(sha512.New, key)
		}
		return hmac.New(sha256.New, key)
	}}
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		text, err := code.Eval(f)
		if err != nil {
			return nil, err
		}
		given, err := decode(encoding.Get(), text)
		if err != nil {
			return nil, fmt.Errorf("the authentication code is not valid %s: %w", encoding.Get(), err)
		}
		sum, err := sumOf(ctx, f, &hashes)
		if err != nil {
			return nil, err
		}
		if !hmac.Equal(given, sum) {
			return nil, &component.Failure{
				Err:        errors.New("the authentication code does not match: the content was changed, or the key is another"),
				Attributes: map[string]string{algorithmAttr: algorithm.Get(), encodingAttr: encoding.Get()},
			}
		}
		f.Set(algorithmAttr, algorithm.Get())
		f.Set(encodingAttr, encoding.Get())
		if encoding.Get() == asHex {
			f.Set(calculatedAttr, hex.EncodeToString(sum))
		} else {
			f.Set(calculatedAttr, base64.StdEncoding.EncodeToString(sum))
		}
		return success, nil
	}
}

func decode(encoding, text string) ([]byte, error) {
	switch encoding {
	case asHex:
		return hex.DecodeString(strings.TrimSpace(text))
	case asBase64:
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(text), "="))
	}
	return []byte(text), nil
}
