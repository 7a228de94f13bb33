# Decrypts the zip files that a partner has signed and encrypted, checks the signature,
# and unpacks each into a folder of its own. From the root of the repository:
#
#   runnel run examples/decrypt-partner-files/flow.yaml --until-idle --param out=/tmp/partner
#
# The partner runs: gpg --sign --encrypt --recipient us@example.com monday.zip
# The keys here are throwaways. Give your own a Key Password, from a sensitive parameter.
name: Decrypt and unpack partner files
parameters:
  in: examples/decrypt-partner-files/inbox
  keys: examples/decrypt-partner-files/keys
  out: .work/example/partner

services:
  Our key:
    type: StandardPGPPrivateKeyService
    properties: {Keyring File: "#{keys}/ours.throwaway.asc"}
  Their key:
    type: StandardPGPPublicKeyService
    properties: {Keyring File: "#{keys}/partner.asc"}

processors:
  Read:
    type: GetFile
    properties:
      Input Directory: "#{in}"
      Keep Source File: true
    schedule: 1 min
    to: Decrypt

  # Anyone can encrypt to us, so the signature is kept for the next step.
  Decrypt:
    type: DecryptContentPGP
    properties:
      Private Key Service: Our key
      Decryption Strategy: PACKAGED
    to: {success: Verify, failure: Reject}
  Verify:
    type: VerifyContentPGP
    properties: {Public Key Service: Their key}
    to: {success: Name, failure: Reject}

  Name:
    type: UpdateAttribute
    properties: {delivery: "${filename:substringBeforeLast('.zip')}"}
    to: Unpack
  Unpack:
    type: UnpackContent
    properties: {Packaging Format: zip}
    to: {success: Write, failure: Reject}
    terminate: original
  Write:
    type: PutFile
    properties:
      Directory: "#{out}/accepted/${delivery}/${path}"
      Conflict Resolution Strategy: replace
    to: {failure: Write}
    terminate: success

  # A file is kept as the step that refused it got it: after Decrypt, it is no longer encrypted.
  Reject:
    type: PutFile
    properties:
      Directory: "#{out}/rejected"
      Conflict Resolution Strategy: replace
    to: {failure: Reject}
    terminate: success
