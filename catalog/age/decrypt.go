package age

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"filippo.io/age"
	"filippo.io/age/armor"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

// DecryptContentAge decrypts age files.
var DecryptContentAge = component.Transform("org.apache.nifi.processors.cipher.DecryptContentAge",
	"Decrypts content in the age format, binary or ASCII, with one of some private keys.", declareDecrypt).In(artifact)

func declareDecrypt(s *component.Spec) component.TransformFunc {
	identities := keyKind[age.Identity]{
		source: "Private Key Source", text: "Private Key Identities", resources: "Private Key Identity Resources",
		prefix: "AGE-SECRET-KEY-", parse: age.ParseIdentities,
	}.declare(s)
	success := s.Relationship("success", "Decrypted FlowFiles.")
	s.Failure("failure", "FlowFiles that are for another key, damaged or not in the format, unchanged.")
	s.Tags("age", "chacha20-poly1305", "decryption", "encryption", "x25519")
	s.Details("Nothing is passed on until the whole content has proved intact. The format does not say who sent it." + sharedDetails)

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		in, err := unarmored(f.Open())
		if err != nil {
			return nil, err
		}
		plain, err := age.Decrypt(in, *identities...)
		if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
			return nil, errors.New("the content is encrypted to none of the keys")
		}
		if err == nil {
			err = pump.Copy(ctx, f.Write(), plain)
		}
		if err != nil {
			return nil, fmt.Errorf("the age file is damaged or cut short: %w", err)
		}
		return success, nil
	}
}

// unarmored tells the two encodings apart. It refuses anything else itself, because the
// library's error would quote the content, which is then likely to be plain text.
func unarmored(content component.Content) (io.Reader, error) {
	var buffer [256]byte
	n, err := content.ReadAt(buffer[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(buffer[:n], []byte("age-encryption.org/")) {
		return content, nil
	}
	text := bytes.TrimLeft(buffer[:n], " \t\r\n\ufeff")
	if !bytes.HasPrefix(text, []byte(armor.Header)) {
		return nil, errors.New("the content is not in the age format")
	}
	_, err = content.Seek(int64(n-len(text)), io.SeekStart)
	return armor.NewReader(content), err
}
