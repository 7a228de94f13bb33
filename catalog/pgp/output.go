package pgp

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

const encodingAttr, compressionAttr, compressionIDAttr = "pgp.file.encoding", "pgp.compression.algorithm", "pgp.compression.algorithm.id"

// output is how a processor writes packets: binary, or in armor.
type output struct{ encoding *component.Property[string] }

func declareOutput(s *component.Spec) output {
	s.Writes(encodingAttr, "BINARY or ASCII.")
	s.Writes(compressionAttr, "UNCOMPRESSED.")
	s.Writes(compressionIDAttr, "0.")
	return output{component.Prop(s, "File Encoding", component.Choices(
		component.Choice{Value: "ASCII", Doc: "Base64 between a first and a last line."},
		component.Choice{Value: "BINARY", Doc: "The smaller and faster form."},
	), "How the result is written.").Default("BINARY").Formerly("file-encoding")}
}

// replace makes the packets that write gives the content of f.
func (o output) replace(f component.FlowFile, armorType string, write func(io.Writer) error) error {
	f.Set(encodingAttr, o.encoding.Get())
	f.Set(compressionAttr, "UNCOMPRESSED")
	f.Set(compressionIDAttr, "0")
	out := f.Write()
	if o.encoding.Get() == "BINARY" {
		return write(out)
	}
	armored, err := armor.Encode(out, armorType, nil)
	if err != nil {
		return err
	}
	if err := write(armored); err != nil {
		return err
	}
	if err := armored.Close(); err != nil {
		return err
	}
	_, err = out.WriteString("\n")
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// writeLiteral writes content as a packet of data.
func writeLiteral(ctx context.Context, out io.Writer, content io.Reader, name string) error {
	name = strings.ToValidUTF8(name[:min(len(name), 255)], "") // the format's limit, cut between characters
	w, err := packet.SerializeLiteral(unclosed{out}, true, name, uint32(time.Now().Unix()))
	if err != nil {
		return err
	}
	if err := pump.Copy(ctx, w, content); err != nil {
		return err
	}
	return w.Close()
}
