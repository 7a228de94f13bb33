processor: DeduplicateRecord
services:
  csv: {type: CSVReader}
  out: {type: CSVRecordSetWriter}
properties: {Record Reader: csv, Record Writer: out}
anchors:
  - &people "name,city\nann,Oslo\nbob,Oslo\nann,Oslo\nann,Rome\n"

tests:
  - name: compares whole records
    in: *people
    out: &whole
      original: *people
      non-duplicate: {content: "name,city\nann,Oslo\nbob,Oslo\nann,Rome\n", attributes: {record.count: "3", mime.type: text/csv}}
      duplicate: {content: "name,city\nann,Oslo\n", attributes: {record.count: "1"}}
    counters: {Records Processed: 4}

  - name: compares without a hash
    properties: {Record Hashing Algorithm: none}
    in: *people
    out: *whole

  - name: compares through a Bloom filter
    properties: {Filter Type: bloom-filter, Record Hashing Algorithm: SHA-512}
    in: *people
    out: *whole

  - name: compares what a path selects
    properties: {key: "/${by}"}
    in: {content: *people, attributes: {by: city}}
    out:
      original: *people
      non-duplicate: "name,city\nann,Oslo\nann,Rome\n"
      duplicate: "name,city\nbob,Oslo\nann,Oslo\n"

  - name: forgets between FlowFiles, and drops an empty output
    properties: {Include Zero Record FlowFiles: "false"}
    in: {content: "a\n1\n", count: 2}
    out:
      original: {count: 2}
      non-duplicate: {content: "a\n1\n", count: 2}

  - name: keeps an empty output
    in: "a\n1\n"
    out:
      original: {}
      non-duplicate: "a\n1\n"
      duplicate: {attributes: {record.count: "0"}}

  - name: fails a malformed FlowFile whole
    in: "a,b\n1,2\n\"3,4\n"
    out:
      failure: "a,b\n1,2\n\"3,4\n"

  - name: needs a cache across FlowFiles
    properties: {Deduplication Strategy: multiple}
    invalid: Distributed Map Cache Client
