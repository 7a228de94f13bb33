package flowfile

import (
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/wire"
)

// The fields of a snapshot that are written only when they differ from the
// previous snapshot's. docs/formats/flowfile.md has the diagram.
const (
	hasEpoch = 1 << iota
	hasBase
	hasOwn
	hasContent
	hasRank
	allFields = hasRank<<1 - 1
)

// Codec writes or reads a series of snapshots, each as its difference from the
// one before. The zero value starts a series.
type Codec struct {
	last   FlowFile
	claims ClaimCodec
}

// Append appends a snapshot of f.
func (c *Codec) Append(dst []byte, f *FlowFile) []byte {
	last := &c.last
	flagsAt := len(dst)
	dst = append(dst, 0)
	dst = wire.AppendInt(dst, int64(f.ID-last.ID))
	dst = wire.AppendInt(dst, int64(f.Seq-last.Seq))
	dst = wire.AppendInt(dst, f.Entered-last.Entered)
	dst = wire.AppendInt(dst, f.LineageStart-last.LineageStart)
	dst = wire.AppendInt(dst, f.Queued-last.Queued)
	last.ID, last.Seq, last.Entered, last.LineageStart, last.Queued = f.ID, f.Seq, f.Entered, f.LineageStart, f.Queued

	var flags byte
	if f.Epoch != last.Epoch {
		flags, last.Epoch = flags|hasEpoch, f.Epoch
		dst = wire.AppendUint(dst, f.Epoch)
	}
	if f.Attrs.Base != last.Attrs.Base {
		flags, last.Attrs.Base = flags|hasBase, f.Attrs.Base
		dst = wire.AppendString(dst, f.Attrs.Base)
	}
	if f.Attrs.Own != last.Attrs.Own {
		flags, last.Attrs.Own = flags|hasOwn, f.Attrs.Own
		dst = wire.AppendString(dst, f.Attrs.Own)
	}
	if f.Content.Length != 0 {
		flags |= hasContent
		dst = c.claims.Append(dst, f.Content)
	}
	if f.Rank != last.Rank {
		dst = wire.AppendInt(dst, f.Rank-last.Rank)
		flags, last.Rank = flags|hasRank, f.Rank
	}
	dst[flagsAt] = flags
	return dst
}

// Decode reads the next snapshot into f.
func (c *Codec) Decode(d *wire.Decoder, f *FlowFile) {
	last := &c.last
	flags := d.Uint()
	if flags&^allFields != 0 {
		d.Fail()
	}
	last.ID += uint64(d.Int())
	last.Seq += uint64(d.Int())
	last.Entered += d.Int()
	last.LineageStart += d.Int()
	last.Queued += d.Int()
	if flags&hasEpoch != 0 {
		last.Epoch = d.Uint()
	}
	if flags&hasBase != 0 {
		last.Attrs.Base = DecodeLayer(d)
	}
	if flags&hasOwn != 0 {
		last.Attrs.Own = DecodeLayer(d)
	}
	last.Content = Claim{}
	if flags&hasContent != 0 {
		last.Content = c.claims.Decode(d)
	}
	if flags&hasRank != 0 {
		last.Rank += d.Int()
	}
	*f = *last
}

// DecodeLayer reads a layer of attributes, and checks its form.
func DecodeLayer(d *wire.Decoder) attr.Layer {
	layer := attr.Layer(d.Text())
	if !layer.Valid() {
		d.Fail()
		return ""
	}
	return layer
}

// ClaimCodec writes or reads a series of claims, in few bytes where each follows
// the one before. The zero value starts a series.
type ClaimCodec struct{ last Claim }

// Append appends a claim.
func (c *ClaimCodec) Append(dst []byte, claim Claim) []byte {
	dst = wire.AppendInt(dst, int64(claim.File-c.last.File))
	dst = wire.AppendInt(dst, claim.Offset-c.last.Offset-c.last.Length)
	c.last = claim
	return wire.AppendUint(dst, uint64(claim.Length))
}

// Decode reads the next claim.
func (c *ClaimCodec) Decode(d *wire.Decoder) Claim {
	c.last.File += uint64(d.Int())
	c.last.Offset += c.last.Length + d.Int()
	c.last.Length = int64(d.Uint())
	if c.last.Offset < 0 || c.last.Length < 0 || c.last.Offset+c.last.Length < 0 {
		d.Fail()
		return Claim{}
	}
	return c.last
}
