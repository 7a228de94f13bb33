processor: MergeRecord
properties: {Record Reader: json, Record Writer: writer}
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  writer: {type: JsonRecordSetWriter}
  csvWriter: {type: CSVRecordSetWriter}
varies: [merge.bin.age]

tests:
  - name: merges what is waiting, with the attributes that all share
    in:
      - {content: '[{"n":1},{"n":2}]', attributes: {same: x, other: "1"}}
      - {content: '{"n":3}', attributes: {same: x, other: "2", once: y}}
    out:
      merged:
        content: '[{"n":1},{"n":2},{"n":3}]'
        attributes: {record.count: "3", merge.count: "2", merge.completion.reason: Bin is full enough, mime.type: application/json, same: x, other: null, once: null}
      original: {count: 2, attributes: {merge.uuid: {matches: ".{36}"}}}
    counters: {Records Merged: 3}

  - name: keeps unique attributes
    properties: {Attribute Strategy: Keep All Unique Attributes}
    in:
      - {content: '{"n":1}', attributes: {other: "1", record.count: "1"}}
      - {content: '{"n":2}', attributes: {other: "2", once: y, record.count: "1"}}
    out:
      merged: {attributes: {other: null, once: y, record.count: "2"}}
      original: {count: 2}

  - name: passes the maximum rather than divide a FlowFile
    properties: {Record Reader: csv, Record Writer: csvWriter, Maximum Number of Records: "3"}
    in: ["n\n1\n2\n", "n\n3\n4\n", "n\n5\n"]
    out:
      merged:
        - {content: "n\n1\n2\n3\n4\n", attributes: {merge.completion.reason: Bin is full}}
        - {content: "n\n5\n", attributes: {merge.completion.reason: Bin is full enough}}
      original: {count: 3}

  - name: is not full until it has the minimum size
    properties: {Maximum Number of Records: "1", Minimum Bin Size: 20 B, Max Bin Age: 1 sec}
    in: ['{"name":"abc"}', '{"name":"def"}', '{"name":"ghi"}']
    out:
      merged:
        - {content: '[{"name":"abc"},{"name":"def"}]', attributes: {merge.completion.reason: Bin is full}}
        - {content: '[{"name":"ghi"}]', attributes: {merge.completion.reason: Bin has reached Max Bin Age}}
      original: {count: 3}

  - name: is full at the maximum size
    properties: {Maximum Bin Size: 20 B}
    in: ['{"name":"abc"}', '{"name":"def"}', '{"name":"ghi"}']
    out:
      merged: ['[{"name":"abc"},{"name":"def"}]', '[{"name":"ghi"}]']
      original: {count: 3}

  - name: waits for the minimum
    properties: {Minimum Number of Records: "3"}
    in: '[{"n":1},{"n":2}]'
    queued: 1
    then:
      - in: '{"n":3}'
        out: {merged: '[{"n":1},{"n":2},{"n":3}]', original: {count: 2}}

  - name: keeps schemas apart
    ordered: false
    in: ['{"a":1}', '{"a":2,"b":"x"}', '{"a":3}', '{"a":"four"}']
    out:
      merged: ['[{"a":1},{"a":3}]', '[{"a":2,"b":"x"}]', '[{"a":"four"}]']
      original: {count: 4}

  - name: merges fractions of any precision exactly
    properties: {Record Reader: csv, Record Writer: csvWriter}
    in: ["x\n1.5\n", "x\n1999999.99\n", "x\n0.12345678901234567890123\n"]
    out:
      merged: "x\n1.5\n1999999.99\n0.12345678901234567890123\n"
      original: {count: 3}
    differs: NiFi rounds them.

  - name: keeps apart what the writer gives different schemas
    ordered: false
    services:
      writer: {type: JsonRecordSetWriter, properties: {Schema Access Strategy: schema-text-property}}
    in:
      - {content: '{"a":1,"b":2}', attributes: {avro.schema: '{"type":"record","name":"r","fields":[{"name":"a","type":"int"}]}'}}
      - {content: '{"a":3,"b":4}', attributes: {avro.schema: '{"type":"record","name":"r","fields":[{"name":"b","type":"int"}]}'}}
    out:
      merged: ['[{"a":1}]', '[{"b":4}]']
      original: {count: 2}
    differs: NiFi writes both in the schema of the first.

  - name: correlates by an attribute
    ordered: false
    properties: {Correlation Attribute Name: k}
    in:
      - {content: '{"n":1}', attributes: {k: a}}
      - {content: '{"n":2}', attributes: {k: b}}
      - {content: '{"n":3}', attributes: {k: a}}
      - '{"n":4}'
    out:
      merged: [{content: '[{"n":1},{"n":3}]', attributes: {k: a}}, '[{"n":2}]', '[{"n":4}]']
      original: {count: 4}

  - name: pushes out the oldest bin
    properties: {Minimum Number of Records: "5", Maximum Number of Bins: "1"}
    in: ['{"a":1}', '{"b":2}']
    out:
      merged: {content: '[{"a":1}]', attributes: {merge.completion.reason: Maximum number of bins has been exceeded}}
      original: '{"a":1}'
    queued: 1

  - name: fails a malformed FlowFile alone
    services:
      json:
        type: JsonTreeReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}'
    in: ['{"n":1}', '[{"n":2},{"n":"x"}]', '{"n":3}']
    out:
      merged: '[{"n":1},{"n":3}]'
      failure: {content: '[{"n":2},{"n":"x"}]', attributes: {failure.reason: {matches: 'record 2.*"n".*'}}}
      original: {count: 2}
    differs: NiFi fails the FlowFiles before it in the bin too.

  - name: fails the bin if the writer refuses a record
    services:
      writer:
        type: JsonRecordSetWriter
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}'
    in: ['{"n":"1"}', '[{"n":"2"},{"n":"x"}]']
    out:
      failure: {count: 2}

  - name: defragments, with no index
    properties: {Merge Strategy: Defragment, Maximum Number of Records: "1"}
    in:
      - {content: '{"n":1}', attributes: {fragment.identifier: x, fragment.count: "2"}}
      - {content: '{"n":2}', attributes: {fragment.identifier: y, fragment.count: "2"}}
      - {content: '{"n":3}', attributes: {fragment.identifier: x, fragment.count: "2"}}
    out:
      merged: {content: '[{"n":1},{"n":3}]', attributes: {merge.completion.reason: Bin is full, fragment.identifier: x}}
      original: {count: 2}
    queued: 1

  - name: defragments in order, with the fields of all
    properties: {Merge Strategy: Defragment, Record Reader: csv, Record Writer: csvWriter}
    in:
      - {content: "a\n1\n", attributes: {fragment.identifier: x, fragment.count: "2", fragment.index: "1"}}
      - {content: "a,b\n007,2\n", attributes: {fragment.identifier: x, fragment.count: "2", fragment.index: "0"}}
    out:
      merged: "a,b\n007,2\n1,\n"
      original: {count: 2}
    differs: NiFi keeps the order of arrival, and drops the fields that the first lacks.

  - name: takes no type from a fragment that has only null in a field
    properties: {Merge Strategy: Defragment}
    services:
      writer: {type: JsonRecordSetWriter, properties: {Schema Write Strategy: full-schema-attribute}}
    in:
      - {content: '{"a":null,"b":2,"c":null}', attributes: {fragment.identifier: x, fragment.count: "2"}}
      - {content: '{"a":1,"b":null,"c":null}', attributes: {fragment.identifier: x, fragment.count: "2"}}
    out:
      merged:
        content: '[{"a":null,"b":2,"c":null},{"a":1,"b":null,"c":null}]'
        attributes:
          avro.schema: {matches: '.*"a","type":\["int","null"\].*"b","type":\["int","null"\].*"c","type":\["string","null"\].*'}
      original: {count: 2}
    differs: NiFi takes the types of the first fragment, so a is a string.

  - name: fails fragments that disagree on the count
    properties: {Merge Strategy: Defragment}
    in:
      - {content: '{"n":1}', attributes: {fragment.identifier: x, fragment.count: "3"}}
      - {content: '{"n":2}', attributes: {fragment.identifier: x, fragment.count: "2"}}
    out: {failure: {count: 2}}

  - name: refuses a minimum above the maximum
    properties: {Minimum Number of Records: "1001"}
    invalid: Minimum Number of Records

  - name: refuses a minimum size above the maximum
    properties: {Minimum Bin Size: 2 MB, Maximum Bin Size: 1 MB}
    invalid: Minimum Bin Size
