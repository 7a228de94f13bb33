package pgp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

const (
	maxLayers, maxSignatures = 4, 64

	nameAttr, modifiedAttr = "pgp.literal.data.filename", "pgp.literal.data.modified"
)

// message reads what is not encrypted, or no longer: exactly one piece of data,
// perhaps compressed, perhaps between the two halves of some signatures.
type message struct {
	// limit is how many bytes all layers of compression together may give.
	limit int64
	// open is called when the data begins, and says where it goes.
	open func() (io.Writer, error)

	literal    *packet.LiteralData
	announced  []*packet.OnePassSignature
	signatures []*packet.Signature
	// unsupported is why the last signature of an unknown kind was passed over.
	unsupported error

	expanded int64
	held     int
}

func (m *message) read(ctx context.Context, in *bufio.Reader) error {
	if err := m.readLayer(ctx, in, 0); err != nil {
		return err
	}
	switch {
	case m.literal != nil:
		return nil
	case m.held > 0:
		return errors.New("the message has a signature but no data; is the signature detached?")
	}
	return errNotPGP
}

func (m *message) readLayer(ctx context.Context, in *bufio.Reader, depth int) error {
	for {
		p, err := nextPacket(in)
		if m.literal != nil && errors.Is(err, errNotPGP) {
			return errFollowed
		} else if err != nil || p == nil {
			return err
		}
		switch p := p.(type) {
		case *packet.Compressed:
			err = m.decompress(ctx, p, depth+1)
		case *packet.LiteralData:
			err = m.copyData(ctx, p)
		case *packet.OnePassSignature, *packet.Signature, *packet.UnsupportedPacket:
			err = m.hold(p)
		default:
			err = errors.New("the message is encrypted; decrypt it first, with the strategy PACKAGED")
		}
		if err != nil {
			return err
		}
	}
}

func (m *message) hold(p packet.Packet) error {
	if m.held++; m.held > 2*maxSignatures {
		return fmt.Errorf("the message has more than %d signatures", maxSignatures)
	}
	switch p := p.(type) {
	case *packet.OnePassSignature:
		if m.literal != nil {
			return errFollowed
		}
		m.announced = append(m.announced, p)
	case *packet.Signature:
		m.signatures = append(m.signatures, p)
	case *packet.UnsupportedPacket:
		m.unsupported = p.Error
	}
	return nil
}

func (m *message) decompress(ctx context.Context, p *packet.Compressed, depth int) error {
	if m.literal != nil {
		return errFollowed
	}
	if depth > maxLayers {
		return fmt.Errorf("the message has more than %d layers of compression", maxLayers)
	}
	return buffered(&expanding{m, p.Body}, func(in *bufio.Reader) error { return m.readLayer(ctx, in, depth) })
}

func (m *message) copyData(ctx context.Context, p *packet.LiteralData) error {
	if m.literal != nil {
		return errFollowed
	}
	m.literal = p
	out, err := m.open()
	if err != nil {
		return err
	}
	return damaged(pump.Copy(ctx, out, p.Body))
}

func declareLiteralAttributes(s *component.Spec) {
	s.Writes(nameAttr, "The file name in the message. The sender chooses it, and no signature covers it.")
	s.Writes(modifiedAttr, "The time in the message, in milliseconds since 1970.")
}

func (m *message) describe(set func(name, value string)) {
	set(nameAttr, strings.ToValidUTF8(m.literal.FileName, "\ufffd"))
	set(modifiedAttr, strconv.FormatInt(int64(m.literal.Time)*1000, 10))
}

// expanding counts decompressed bytes against the message's limit.
type expanding struct {
	*message
	r io.Reader
}

type tooLargeError int64

func (e tooLargeError) Error() string {
	return fmt.Sprintf("the message expands to more than %d bytes, the limit for one of its size", int64(e))
}

func (e *expanding) Read(p []byte) (int, error) {
	n, err := e.r.Read(p)
	if e.expanded += int64(n); e.expanded > e.limit {
		return 0, tooLargeError(e.limit)
	}
	return n, err
}
