# The key and the content are test case 2 of RFC 4231.
processor: VerifyContentMAC
properties:
  Message Authentication Code Algorithm: HmacSHA256
  Message Authentication Code: ${code}
  Secret Key: 4a656665
anchors:
  - &content what do ya want for nothing?
  - &code 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843
  - &long Fkt6e/z4GeLjlfvnO1bgo4e9ZCIugx/WECcM1+olBVSXWL91wFqZSm0DT2X48Ob9yuqxo01Ka0tjbgcKOLznNw==

tests:
  - name: passes the right code in either case
    in:
      - {content: *content, attributes: {code: *code}}
      - {content: *content, attributes: {code: 5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843}}
    out:
      success:
        count: 2
        content: *content
        attributes: {mac.calculated: *code, mac.algorithm: HmacSHA256, mac.encoding: HEXADECIMAL}

  - name: takes SHA-512 in Base64, with a key as text
    properties:
      Message Authentication Code Algorithm: HmacSHA512
      Message Authentication Code Encoding: BASE64
      Secret Key Encoding: UTF8
      Secret Key: Jefe
    in: {content: *content, attributes: {code: *long}}
    out:
      success: {attributes: {mac.calculated: *long}}

  - name: takes a key in Base64 without padding
    properties: {Secret Key Encoding: BASE64, Secret Key: SmVmZQ}
    in: {content: *content, attributes: {code: *code}}
    out: {success: *content}

  - name: fails changed content and a short or missing code, and keeps the right code back
    differs: NiFi writes the right code on the FlowFile that failed.
    in:
      - {content: forged, attributes: {code: *code}}
      - {content: *content, attributes: {code: 5bdcc146bf60754e}}
      - *content
    out:
      failure:
        - {content: forged, attributes: {mac.calculated: null, mac.algorithm: HmacSHA256}}
        - {content: *content, attributes: {mac.calculated: null}, count: 2}

  - name: fails a malformed code
    in: {content: *content, attributes: {code: xyz}}
    out: {failure: *content}

  - name: refuses a key that is not in its encoding
    properties: {Secret Key: not hexadecimal}
    invalid: Secret Key
