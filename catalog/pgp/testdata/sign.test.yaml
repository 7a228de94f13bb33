processor: SignContentPGP
services:
  Keys: {type: StandardPGPPrivateKeyService, properties: {Keyring File: $TEST_DATA/ann.key.gpg, Key Password: throwaway}}
properties: {Private Key Service: Keys, Private Key ID: "F18D4B7DCF019EE0", File Encoding: ASCII}
varies: [content, pgp.signature.created]

tests:
  - name: signs
    in: hello
    out:
      success:
        matches: "-----BEGIN PGP MESSAGE-----\n.*"
        attributes:
          pgp.signature.algorithm: SHA512withRSA
          pgp.signature.hash.algorithm.id: "10"
          pgp.signature.key.algorithm.id: "1"
          pgp.signature.key.id: "F18D4B7DCF019EE0"
          pgp.signature.type.id: "0"
          pgp.signature.version: "4"

  - name: makes a detached signature
    properties: {Signing Strategy: DETACHED, Hash Algorithm: SHA256}
    in: hello
    out:
      success: {matches: "-----BEGIN PGP SIGNATURE-----\n.*", attributes: {pgp.signature.algorithm: SHA256withRSA}}

  - name: fails without the key
    properties: {Private Key ID: "${key}"}
    in:
      - {content: a, attributes: {key: "EA00D72DFC2E2C7E"}}
      - {content: b, attributes: {key: no ID}}
    out: {failure: [a, b]}
