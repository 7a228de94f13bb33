# users.avro has three records in two blocks, and the metadata origin.
processor: SplitAvro
in: {file: users.avro, attributes: {filename: users.avro}}

tests:
  - name: makes a container file of each record
    out:
      original: {file: users.avro, attributes: {fragment.count: "3", fragment.index: null}}
      split:
        - {matches: "Obj.*till 4.*Ann.*", attributes: {fragment.index: "0", fragment.count: "3", segment.original.filename: users.avro, origin: null}}
        - {attributes: {fragment.index: "1"}}
        - {matches: "Obj.*Cy.*", attributes: {fragment.index: "2"}}
    varies: [content]

  - name: leaves the metadata out
    properties: {Output Size: "10", Transfer Metadata: "false"}
    out:
      original: {}
      split: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hggJ7InR5cGUiOiJyZWNvcmQiLCJuYW1lIjoidXNlciIsIm5hbWVzcGFjZSI6InNob3AiLCJmaWVsZHMiOlt7Im5hbWUiOiJpZCIsInR5cGUiOiJpbnQifSx7Im5hbWUiOiJuYW1lIiwidHlwZSI6WyJudWxsIiwic3RyaW5nIl19XX0AMDEyMzQ1Njc4OWFiY2RlZgYaAgIGQW5uBAAGAgRDeTAxMjM0NTY3ODlhYmNkZWY=}
    differs: NiFi gives each file a random marker.

  - name: makes bare records, with the metadata as attributes
    properties: {Output Strategy: Bare Record, Output Size: "2"}
    out:
      original: {attributes: {origin: null}}
      split:
        - {content: "\x02\x02\x06Ann\x04\0", attributes: {origin: till 4, avro.codec: "null", avro.schema: {matches: '.*"user".*'}}}
        - {content: "\x06\x02\x04Cy", attributes: {fragment.count: "2"}}

  - name: splits items that are not records
    differs: NiFi leaves a file whose items are not records in its queue.
    properties: {Output Strategy: Bare Record, Transfer Metadata: "false"}
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hECJzdHJpbmciADAxMjM0NTY3ODlhYmNkZWYECAJhAmIwMTIzNDU2Nzg5YWJjZGVm}
    out:
      original: {}
      split: [{content: "\x02a", attributes: {avro.schema: null}}, "\x02b"]

  - name: makes nothing of a file with no records
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hCiJpbnQiADAxMjM0NTY3ODlhYmNkZWY=}
    out:
      original: {attributes: {fragment.count: "0"}}

  - name: fails what is not Avro
    in: id,name
    out: {failure: "id,name"}

  - name: fails a file whose last record is short, and sends no split
    differs: NiFi leaves a file whose items are not records in its queue.
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hECJzdHJpbmciADAxMjM0NTY3ODlhYmNkZWYCBAJhMDEyMzQ1Njc4OWFiY2RlZgIGCGFiMDEyMzQ1Njc4OWFiY2RlZg==}
    out:
      failure: {attributes: {fragment.count: null, failure.reason: {matches: "record 2: .*"}}}
