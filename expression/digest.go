package expression

import (
	"fmt"

	"github.com/google/uuid"

	"runnel.example/runnel/expression/digest"
)

func hashText(c *call) node {
	algorithm := prepared(c, 0, digest.Find)
	return c.apply(null, func(sc scope, s value) (value, error) {
		sum, err := algorithm(sc)
		if sum == nil {
			return null, c.orMissing(err, 0)
		}
		return build(func(dst []byte) ([]byte, error) {
			dst = append(dst, s.s...) // the buffer first holds the bytes to hash
			return sum(dst[:0], dst), nil
		})
	})
}

func uuid3(c *call) node { return c.namedUUID(uuid.NewMD5) }
func uuid5(c *call) node { return c.namedUUID(uuid.NewSHA1) }

// namedUUID takes a null namespace as the UUID of all zeros.
func (c *call) namedUUID(derive func(uuid.UUID, []byte) uuid.UUID) node {
	namespace := prepared(c, 0, func(s string) (uuid.UUID, error) {
		id, err := uuid.Parse(s)
		if err != nil {
			return id, fmt.Errorf("the namespace %s is not a UUID", excerpt(s))
		}
		return id, nil
	})
	return c.apply(null, func(sc scope, s value) (value, error) {
		id, err := namespace(sc)
		return textValue(derive(id, []byte(s.s)).String()), err
	})
}
