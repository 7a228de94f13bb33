package age

import (
	"context"
	"io"

	"filippo.io/age"
	"filippo.io/age/armor"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

// EncryptContentAge encrypts content to age recipients.
var EncryptContentAge = component.Transform("org.apache.nifi.processors.cipher.EncryptContentAge",
	"Encrypts content to one or more public keys, in the age format.", declareEncrypt).In(artifact)

func declareEncrypt(s *component.Spec) component.TransformFunc {
	encoding := component.Prop(s, "File Encoding", component.Choices(
		component.Choice{Value: "BINARY", Doc: "The smaller and faster form."},
		component.Choice{Value: "ASCII", Doc: "Base64 between a first and a last line."},
	), "How the result is written.").Default("BINARY")
	recipients := keyKind[age.Recipient]{
		source: "Public Key Source", text: "Public Key Recipients", resources: "Public Key Recipient Resources",
		prefix: "age1", parse: age.ParseRecipients,
		check: func(recipients []age.Recipient) error {
			_, err := age.Encrypt(io.Discard, recipients...)
			return err
		},
	}.declare(s)
	success := s.Relationship("success", "Encrypted FlowFiles.")
	s.Failure("failure", "FlowFiles that could not be encrypted, unchanged.")
	s.Tags("age", "chacha20-poly1305", "encryption", "x25519")
	s.Details("Any one of the recipients can decrypt the result. Post-quantum recipients cannot be mixed with others." + sharedDetails)

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		in, out := f.Open(), f.Write()
		if encoding.Get() == "BINARY" {
			return success, encrypt(ctx, out, in, *recipients)
		}
		armored := armor.NewWriter(out)
		if err := encrypt(ctx, armored, in, *recipients); err != nil {
			return nil, err
		}
		return success, armored.Close()
	}
}

func encrypt(ctx context.Context, out io.Writer, in io.Reader, recipients []age.Recipient) error {
	w, err := age.Encrypt(out, recipients...)
	if err != nil {
		return err
	}
	if err := pump.Copy(ctx, w, in); err != nil {
		return err
	}
	return w.Close()
}
