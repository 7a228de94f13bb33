processor: SampleRecord
properties: {Record Reader: csv, Record Writer: writer}
services:
  csv: {type: CSVReader}
  json: {type: JsonTreeReader}
  writer: {type: CSVRecordSetWriter}
in: {content: "n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", attributes: {every: "3"}}

tests:
  - name: takes every third
    properties: {Sampling Strategy: interval, Sampling Interval: "${every}"}
    out:
      success: {content: "n\n3\n6\n9\n", attributes: {record.count: "3", mime.type: text/csv, every: "3"}}
      original: {attributes: {record.count: null}}

  - name: takes none at an interval of 0
    properties: {Sampling Strategy: interval, Sampling Interval: "0"}
    out: {success: {content: "n\n", attributes: {record.count: "0"}}, original: {}}

  - name: takes ranges, in any order and overlapping
    properties: {Sampling Strategy: range, Sampling Range: "9-,-2,6-5,5,1"}
    out: {success: "n\n1\n2\n5\n6\n9\n10\n", original: {}}

  - name: takes all for an empty range
    properties: {Sampling Strategy: range, Sampling Range: "${absent}"}
    out: {success: {attributes: {record.count: "10"}}, original: {}}

  - name: fails a malformed range
    properties: {Sampling Strategy: range, Sampling Range: "${every}..5"}
    out: {failure: {}}

  - name: takes by chance, as the seed says
    properties: {Sampling Strategy: probabilistic, Sampling Probability: "50", Random Seed: "42"}
    out: {success: "n\n1\n3\n6\n7\n8\n9\n", original: {}}

  - name: takes all that are certain
    properties: {Sampling Strategy: probabilistic, Sampling Probability: "100"}
    out: {success: {attributes: {record.count: "10"}}, original: {}}

  - name: fills a reservoir, as the seed says
    properties: {Reservoir Size: "3", Random Seed: "-7"}
    out: {success: "n\n1\n10\n9\n", original: {}}

  - name: takes all that fit the reservoir
    properties: {Reservoir Size: "11"}
    out: {success: "n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", original: {}}

  - name: fails malformed content
    properties: {Record Reader: json, Reservoir Size: "1"}
    in: '[{"n":1},{'
    out: {failure: '[{"n":1},{'}
