// Package pgp holds the OpenPGP processors and the services that give them keys.
package pgp

import (
	"fmt"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{
	DecryptContentPGP, EncryptContentPGP, SignContentPGP, VerifyContentPGP,
	StandardPGPPrivateKeyService, StandardPGPPublicKeyService,
}

const (
	artifact, serviceArtifact = "nifi-pgp-nar", "nifi-pgp-service-nar"

	cipherAttr, cipherIDAttr = "pgp.symmetric.key.algorithm.block.cipher", "pgp.symmetric.key.algorithm.id"

	testedWith = "\n\nContent of any size is streamed. Tested with GnuPG 2.2 and with NiFi."
	limits     = "\n\nZIP, ZLIB and BZip2 are decompressed. A message may expand to 2,000 times its size or 1 GB, whichever is more, and never to more than 1 TB, " +
		"in at most 4 layers of compression. It may have 64 signatures. Beyond these limits it goes to failure."
)

func formatID(id uint64) string { return fmt.Sprintf("%016X", id) }
