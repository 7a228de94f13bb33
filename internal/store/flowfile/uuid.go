package flowfile

import (
	"crypto/rand"
	"encoding/binary"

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
	var u uuid.UUID
	binary.BigEndian.PutUint64(u[:8], left>>13<<16|0x4000|left>>1&0xfff)
	binary.BigEndian.PutUint64(u[8:], 1<<63|left&1<<61|right)
	return u.String()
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
