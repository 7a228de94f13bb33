processor: DecryptContentPGP
anchors:
  - &keys
    Keys: {type: StandardPGPPrivateKeyService, properties: {Keyring File: $TEST_DATA/ann.key.gpg, Key Password: throwaway}}

tests:
  - name: decrypts both encodings with a key
    services: *keys
    properties: {Private Key Service: Keys}
    in: [{file: to-ann.gpg}, {file: to-both.asc}]
    out:
      success:
        count: 2
        content: "hello\n"
        attributes:
          pgp.literal.data.filename: hello.txt
          pgp.literal.data.modified: {matches: "[0-9]+000"}
          pgp.symmetric.key.algorithm.block.cipher: AES
          pgp.symmetric.key.algorithm.id: "9"

  - name: keeps the inner message if asked to
    services: *keys
    properties: {Private Key Service: Keys, Decryption Strategy: PACKAGED}
    in: {file: to-ann.gpg}
    out:
      success: {attributes: {pgp.literal.data.filename: null, pgp.symmetric.key.algorithm.id: "9"}}

  - name: fails a message for another key, and what is not encrypted
    services: *keys
    properties: {Private Key Service: Keys}
    in: [{file: to-joann.gpg}, {file: by-ann.gpg}, "plain, and no message", ""]
    out:
      failure: [{file: to-joann.gpg}, {file: by-ann.gpg}, "plain, and no message", ""]

  - name: decrypts with a passphrase
    properties: {Passphrase: throwaway}
    in: {file: passphrase.gpg}
    out: {success: "hello\n"}

  - name: keeps the CRLF with which gpg --textmode stores lines
    properties: {Passphrase: throwaway}
    in: {file: textmode.gpg}
    out: {success: "one\r\ntwo\r\n"}

  - name: fails with another passphrase
    properties: {Passphrase: another}
    in: {file: passphrase.gpg}
    out: {failure: {file: passphrase.gpg}}

  - name: fails a message without integrity protection
    differs: NiFi passes it on, changed or not.
    properties: {Passphrase: throwaway}
    in: {file: unprotected.gpg}
    out: {failure: {file: unprotected.gpg}}

  - name: needs a passphrase or keys
    invalid: Passphrase
