package flowfile

import (
	"crypto/rand"
	"encoding/binary"
	"unsafe"

	"github.com/google/uuid"
)

// A version 4 uuid has 122 free bits. They hold the epoch and the id, 61 bits
// each, mixed by a Feistel network so that every digit looks random (flows
// partition by a uuid's first digits) and yet the id can be read back.
const (
	halfMask = 1<<61 - 1
	rounds   = 4
)

// NewEpoch returns the random part of the uuids that one start of a node makes.
func NewEpoch() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // it never fails
	return binary.LittleEndian.Uint64(b[:]) & halfMask
}

func mix(half uint64, round int) uint64 {
	x := half + uint64(round+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return (x ^ x>>31) & halfMask
}

// UUID returns the uuid of the FlowFile with that epoch and id.
func UUID(epoch, id uint64) string {
	left, right := epoch&halfMask, id&halfMask
	for round := range rounds {
		left, right = right, left^mix(right, round)
	}
	high, low := left>>13<<16|0x4000|left>>1&0xfff, 1<<63|left&1<<61|right
	// Expressions ask for it often, and the library's formatting costs three times this.
	text := make([]byte, 36)
	binary.BigEndian.PutUint64(text, hexDigits(high>>32))
	binary.BigEndian.PutUint64(text[28:], hexDigits(low))
	middle, late := hexDigits(high), hexDigits(low>>32)
	binary.BigEndian.PutUint32(text[9:], uint32(middle>>32))
	binary.BigEndian.PutUint32(text[14:], uint32(middle))
	binary.BigEndian.PutUint32(text[19:], uint32(late>>32))
	binary.BigEndian.PutUint32(text[24:], uint32(late))
	text[8], text[13], text[18], text[23] = '-', '-', '-', '-'
	return unsafe.String(&text[0], len(text))
}

// hexDigits spreads the low 32 bits of x over eight bytes, and makes each a digit.
func hexDigits(x uint64) uint64 {
	const ones = 0x0101010101010101
	x &= 0xffffffff
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & (0x0f * ones)
	return x + '0'*ones + (x+6*ones)>>4&ones*('a'-'0'-10)
}

// ParseUUID is the inverse of [UUID].
func ParseUUID(text string) (epoch, id uint64, ok bool) {
	u, err := uuid.Parse(text)
	if err != nil || u.Version() != 4 || u.Variant() != uuid.RFC4122 {
		return 0, 0, false
	}
	high, low := binary.BigEndian.Uint64(u[:8]), binary.BigEndian.Uint64(u[8:])
	left, right := high>>16<<13|high&0xfff<<1|low>>61&1, low&halfMask
	for round := rounds - 1; round >= 0; round-- {
		left, right = right^mix(left, round), left
	}
	return left, right, true
}
