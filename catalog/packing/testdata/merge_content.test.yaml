processor: MergeContent
varies: [merge.bin.age, filename]

anchors:
  - &two {count: 2}
  - &three {count: 3}

tests:
  - name: merges what is waiting
    in:
      - {content: a, attributes: {same: 1, other: 1, some: x, mime.type: text/plain}}
      - {content: "", attributes: {same: 1, other: 2, mime.type: text/plain}}
      - {content: é, attributes: {same: 1, other: 3, mime.type: text/plain}}
    out:
      merged:
        content: aé
        attributes: {same: 1, other: null, some: null, mime.type: text/plain, merge.count: 3, merge.reason: MIN_THRESHOLDS_REACHED, filename: {matches: '\d+'}}
      original: {count: 3, attributes: {merge.uuid: {matches: '[-0-9a-f]{36}'}}}
  - name: keeps unique attributes
    properties: {Attribute Strategy: Keep All Unique Attributes}
    in:
      - {content: a, attributes: {other: 1, some: x, mime.type: text/plain, merge.count: 9}}
      - {content: b, attributes: {other: 2}}
      - {content: c, attributes: {other: 1, late: y}}
    out:
      merged: {content: abc, attributes: {other: null, some: x, late: y, mime.type: application/octet-stream, merge.count: 3}}
      original: *three
  - name: one keeps its name
    in: {content: a, attributes: {filename: a.txt, segment.original.filename: whole}}
    out: {merged: {attributes: {filename: a.txt}}, original: a}
  - name: most entries
    properties: {Maximum Number of Entries: 2}
    in: [a, b, c, d, e]
    out:
      merged: [{content: ab, attributes: {merge.reason: MAX_ENTRIES_THRESHOLD_REACHED}}, cd, e]
      original: [a, b, c, d, e]
  - name: waits for the fewest entries
    properties: {Minimum Number of Entries: 3}
    in: [a, b]
    queued: 2
    then:
      - in: c
        out: {merged: abc, original: *three}
  - name: waits for the least size
    properties: {Minimum Group Size: 3 B}
    in: ab
    queued: 1
    then:
      - in: cd
        out: {merged: abcd, original: *two}
  - name: fills the first bin with room
    properties: {Maximum Group Size: 4 B}
    in: [aaa, bb, c, toolarge, d]
    ordered: false
    out:
      merged:
        - {content: aaac, attributes: {merge.reason: MAX_BYTES_THRESHOLD_REACHED}}
        - {content: toolarge, attributes: {merge.reason: UNSET}}
        - {content: bbd, attributes: {merge.reason: MIN_THRESHOLDS_REACHED}}
      original: {count: 5}
  - name: times out
    properties: {Minimum Number of Entries: 5, Max Bin Age: 1 sec}
    in: [a, b]
    out: {merged: {content: ab, attributes: {merge.reason: TIMEOUT}}, original: *two}
  - name: correlates
    properties: {Correlation Attribute Name: k}
    in:
      - {content: a, attributes: {k: 1}}
      - {content: b, attributes: {k: ""}}
      - c
      - {content: d, attributes: {k: 1}}
      - e
    ordered: false
    out: {merged: [ad, b, ce], original: {count: 5}}
  - name: pushes out the oldest bin
    properties: {Correlation Attribute Name: k, Maximum Number of Bins: 2, Minimum Number of Entries: 5}
    in: [{content: a, attributes: {k: 1}}, {content: b, attributes: {k: 2}}, {content: c, attributes: {k: 3}}]
    queued: 2
    out: {merged: {content: a, attributes: {merge.reason: BIN_MANAGER_FULL}}, original: a}
  - name: ends a bin with its last
    properties: {Bin Termination Check: "${end:equals('y')}", Minimum Number of Entries: 9}
    in: &marked [a, {content: b, attributes: {end: y}}, c]
    queued: 1
    out: {merged: {content: ab, attributes: {merge.reason: BIN_TERMINATION_SIGNAL}}, original: *two}
  - name: ends a bin and starts the next
    properties: {Bin Termination Check: "${end:equals('y')}", FlowFile Insertion Strategy: First in New Bin}
    in: *marked
    out: {merged: [a, bc], original: *three}
  - name: ends a bin and stands alone
    properties: {Bin Termination Check: "${end:equals('y')}", FlowFile Insertion Strategy: Isolated}
    in: *marked
    out: {merged: [a, b, c], original: *three}
  - name: delimiters as text
    properties: {Delimiter Strategy: Text, Header: "${n}[", Footer: "]${none}", Demarcator: ",\n"}
    in: [{content: a, attributes: {n: é}}, "", {content: c, attributes: {n: 3}}]
    out: {merged: "é[a,\n,\nc]", original: *three}
  - name: delimiters in files
    properties: {Delimiter Strategy: Filename, Header: "${h}", Demarcator: "${d}"}
    files: {h: "head\n", d: "|"}
    in: [{content: a, attributes: {h: $TEST_DIR/h, d: $TEST_DIR/d}}, b]
    out: {merged: "head\na|b", original: *two}
  - name: a delimiter file is missing
    properties: {Delimiter Strategy: Filename, Header: "${h}"}
    in: [{content: a, attributes: {h: $TEST_DIR/none}}, b]
    out: {failure: [a, b]}

  - name: defragments, by number
    properties: &defragment {Merge Strategy: Defragment}
    in:
      - {content: c, attributes: {fragment.identifier: x, fragment.index: 10, fragment.count: 3, segment.original.filename: x.txt}}
      - {content: a, attributes: {fragment.identifier: x, fragment.index: 0, segment.original.filename: x.txt}}
      - {content: z, attributes: {fragment.identifier: y, fragment.index: 1, fragment.count: 2}}
      - {content: b, attributes: {fragment.identifier: x, fragment.index: 2, segment.original.filename: x.txt}}
    queued: 1
    out:
      merged: {content: abc, attributes: {filename: x.txt, fragment.identifier: x, fragment.index: null, merge.reason: MAX_ENTRIES_THRESHOLD_REACHED}}
      original: [a, b, c]
  - name: fragments disagree on the count
    properties: *defragment
    in:
      - {content: a, attributes: {fragment.identifier: x, fragment.index: 1, fragment.count: 3}}
      - {content: b, attributes: {fragment.identifier: x, fragment.index: 2, fragment.count: 2}}
    out: {failure: [a, b]}
  - name: more fragments than the count
    properties: *defragment
    in:
      - {content: a, attributes: {fragment.identifier: x, fragment.index: 1}}
      - {content: b, attributes: {fragment.identifier: x, fragment.index: 2, fragment.count: 1}}
    out: {failure: [a, b]}
  - name: an index that is missing or no number
    properties: *defragment
    in:
      - {content: a, attributes: {fragment.identifier: x, fragment.count: 1}}
      - {content: b, attributes: {fragment.identifier: y, fragment.index: "-1", fragment.count: 1}}
    ordered: false
    out: {failure: [a, b]}
  - name: a duplicate fragment
    differs: NiFi starts a second set with it
    properties: *defragment
    in:
      - {content: a, attributes: {fragment.identifier: x, fragment.index: 1, fragment.count: 2}}
      - {content: again, attributes: {fragment.identifier: x, fragment.index: 1, fragment.count: 2}}
      - {content: b, attributes: {fragment.identifier: x, fragment.index: 2, fragment.count: 2}}
    out: {merged: ab, original: [a, b], failure: again}
  - name: fragments with no identifier
    differs: NiFi joins them, whatever they came from
    properties: *defragment
    in: [{content: a, attributes: {fragment.index: 1, fragment.count: 2}}, {content: b, attributes: {fragment.index: 2, fragment.count: 2}}]
    out: {failure: [a, b]}
  - name: an incomplete set is pushed out
    properties: {Merge Strategy: Defragment, Maximum Number of Bins: 1}
    in:
      - {content: a, attributes: {fragment.identifier: x, fragment.index: 1, fragment.count: 2}}
      - {content: b, attributes: {fragment.identifier: y, fragment.index: 1, fragment.count: 2}}
    queued: 1
    out: {failure: a}

  - name: tar
    properties: {Merge Format: TAR, Keep Path: true}
    varies: [merge.bin.age, content]
    in: &named {content: hello, attributes: {filename: a.txt, path: ./in/}}
    out: {merged: {matches: 'in/a.txt\x00.*hello\x00+', attributes: {filename: a.txt.tar, mime.type: application/tar}}, original: {}}
  - name: zip
    properties: {Merge Format: ZIP, Compression Level: 0}
    varies: [merge.bin.age, content]
    in: *named
    out: {merged: {matches: 'PK.*a\.txt.*hello.*', attributes: {filename: a.txt.zip, mime.type: application/zip}}, original: {}}
  - name: a name that a zip file already has
    properties: {Merge Format: ZIP}
    varies: [merge.bin.age, merge.count, filename, content]
    in: [*named, {content: again, attributes: {filename: a.txt}}]
    out: {merged: {}, original: [hello, again], failure: again}
  - name: package, version 3
    properties: {Merge Format: "FlowFile Stream, v3"}
    varies: [merge.bin.age, content]
    in: *named
    out: {merged: {matches: 'NiFiFF3\x00\x03.*\x05hello', attributes: {filename: a.txt.pkg, mime.type: application/flowfile-v3}}, original: {}}
  - name: package, version 2
    properties: {Merge Format: "FlowFile Stream, v2"}
    varies: [merge.bin.age, content]
    in: *named
    out: {merged: {matches: '\x00\x03.*\x05hello', attributes: {filename: a.txt.pkg, mime.type: application/flowfile-v2}}, original: {}}
  - name: package, version 1
    properties: {Merge Format: "FlowFile Tar, v1", Maximum Number of Entries: 1}
    varies: [merge.bin.age, content]
    in: *named
    out: {merged: {matches: 'flowfile.attributes.*<entry key="filename">a.txt</entry>.*flowfile.content.*hello\x00+', attributes: {mime.type: application/flowfile-v1}}, original: {}}
  - name: content that is not Avro
    properties: {Merge Format: Avro}
    in: [plain text, more of it]
    out: {failure: *two}

  - name: more entries needed than allowed
    properties: {Minimum Number of Entries: 2000}
    invalid: Minimum Number of Entries
  - name: more size needed than allowed
    properties: {Minimum Group Size: 2 KB, Maximum Group Size: 1 KB}
    invalid: Minimum Group Size
  - name: an age under a second
    properties: {Max Bin Age: 10 ms}
    invalid: Max Bin Age
  - name: a check that is not boolean
    properties: {Bin Termination Check: "${filename}"}
    invalid: Bin Termination Check
  - name: a fixed delimiter file must exist
    properties: {Delimiter Strategy: Filename, Footer: $TEST_DIR/none}
    invalid: does not exist
