processor: ExtractAvroMetadata
in: {file: users.avro}

tests:
  - name: names the schema and copies the keys that are there
    properties: {Metadata Keys: "origin , absent", Fingerprint Algorithm: MD5}
    out:
      success:
        file: users.avro
        attributes:
          schema.type: record
          schema.name: user
          schema.fingerprint: 5deae00fcf6a33ee1818623da5bd4349
          origin: till 4
          absent: null
          avro.schema: null
          item.count: null

  - name: counts the items of all blocks
    properties: {Count Items: "true", Fingerprint Algorithm: SHA-256}
    out:
      success: {attributes: {item.count: "3", schema.fingerprint: a2720a402bf00943a160fa320f09618685ddc039e5a2511b9a32fa8c7a8f37f5}}

  - name: gives Avro's own fingerprint, lowest byte first
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hCiJpbnQiADAxMjM0NTY3ODlhYmNkZWY=}
    out:
      success: {attributes: {schema.type: int, schema.name: int, schema.fingerprint: 8f5c393f1ad57572}}

  - name: fails what is not Avro
    in: id,name
    out: {failure: "id,name"}

  - name: does not count a file that is cut short
    differs: NiFi sends it to success.
    properties: {Count Items: "true"}
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hCiJpbnQiADAxMjM0NTY3ODlhYmNkZWYCAgIwMTIzNDU2Nzg5YWJj}
    out:
      failure: {attributes: {schema.name: null}}
