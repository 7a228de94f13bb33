processor: ConvertRecord
properties: {Record Reader: in, Record Writer: out}
varies: [record.error.message]
services:
  in: {type: YamlTreeReader}
  out: {type: JsonRecordSetWriter}

tests:
  - name: reads sequences and documents
    in: |
      - {id: 1, price: 2.50, ok: true, on: 2024-05-06}
      - id: 0x1F
        note: |
          two
          lines
        code: "12"
        tags: [a, b]
      ---
      id: 1_000
    out:
      success: '[{"id":1,"price":2.5,"ok":true,"on":"2024-05-06"},{"id":31,"note":"two\nlines\n","code":"12","tags":["a","b"]},{"id":1000}]'

  - name: starts at a nested field
    services:
      in: {type: YamlTreeReader, properties: {Starting Field Strategy: NESTED_FIELD, Starting Field Name: items}}
    in: "kind: List\nitems:\n- id: 1\n- id: 2\n"
    out:
      success: '[{"id":1},{"id":2}]'

  - name: resolves aliases, and keeps leading zeros
    differs: NiFi reads an alias as its name, and 00731 as an octal number.
    in: "- &a {zip: 00731, n: &n 1}\n- {<<: *a, n: 2, m: *n}\n"
    out:
      success: '[{"zip":"00731","n":1},{"n":2,"m":1,"zip":"00731"}]'

  - name: keeps NO a string
    differs: NiFi reads yes, no, on and off as booleans.
    in: "country: NO"
    out:
      success: '[{"country":"NO"}]'

  - name: fails what is not YAML
    in: "a: [1\nb: 2\n"
    out:
      failure: "a: [1\nb: 2\n"
