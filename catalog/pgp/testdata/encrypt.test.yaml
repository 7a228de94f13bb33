# The keys here are throwaways that GnuPG made, as it made the messages.
processor: EncryptContentPGP
varies: content
anchors:
  - &keys
    Keys: {type: StandardPGPPublicKeyService, properties: {Keyring File: $TEST_DATA/ann.pub.asc}}

tests:
  - name: encrypts with a passphrase
    properties: {Passphrase: throwaway, File Encoding: ASCII, Symmetric-Key Algorithm: AES_128}
    in: hello
    out:
      success:
        matches: "-----BEGIN PGP MESSAGE-----\n.*-----END PGP MESSAGE-----\n"
        attributes:
          pgp.symmetric.key.algorithm: AES_128
          pgp.symmetric.key.algorithm.block.cipher: AES
          pgp.symmetric.key.algorithm.key.size: "128"
          pgp.symmetric.key.algorithm.id: "7"
          pgp.file.encoding: ASCII
          pgp.compression.algorithm: UNCOMPRESSED
          pgp.compression.algorithm.id: "0"

  - name: finds the key by address or ID, or fails
    services: *keys
    properties: {Public Key Service: Keys, Public Key Search: "${to}"}
    in:
      - {content: a, attributes: {to: ann@example.com}}
      - {content: b, attributes: {to: "E7769D761773D1A3"}}
      - {content: c, attributes: {to: nobody}}
    out:
      success: {count: 2, attributes: {pgp.symmetric.key.algorithm: AES_256, pgp.file.encoding: BINARY}}
      failure: {content: c, attributes: {pgp.file.encoding: null}}

  - name: needs a passphrase or keys
    invalid: Passphrase

  - name: needs a search with keys
    services: *keys
    properties: {Public Key Service: Keys}
    invalid: Public Key Search
