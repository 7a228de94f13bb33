processor: VerifyContentPGP
services:
  Keys: {type: StandardPGPPublicKeyService, properties: {Keyring File: $TEST_DATA/ann.pub.asc}}
properties: {Public Key Service: Keys}

tests:
  - name: unwraps what a known key signed
    in: {file: by-ann.gpg}
    out:
      success:
        content: "hello\n"
        attributes: {pgp.signature.key.id: "F18D4B7DCF019EE0", pgp.signature.algorithm: SHA512withRSA, pgp.literal.data.filename: hello.txt}

  - name: verifies Ed25519 in armor
    services:
      Keys: {type: StandardPGPPublicKeyService, properties: {Keyring File: $TEST_DATA/joann.pub.asc}}
    in: {file: by-joann.asc}
    out:
      success: {content: "hello\n", attributes: {pgp.signature.key.id: "EA00D72DFC2E2C7E", pgp.signature.key.algorithm.id: "22"}}

  - name: fails what is changed, by an unknown key, unsigned or no message
    in: [{file: by-ann-changed.gpg}, {file: by-joann.asc}, {file: unsigned.gpg}, {file: to-ann.gpg}, "plain, and no message"]
    out:
      failure:
        - {file: by-ann-changed.gpg, attributes: {pgp.signature.key.id: "F18D4B7DCF019EE0"}}
        - {file: by-joann.asc, attributes: {pgp.signature.key.id: "EA00D72DFC2E2C7E"}}
        - file: unsigned.gpg
        - file: to-ann.gpg
        - plain, and no message
