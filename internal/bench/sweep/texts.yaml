- {processor: RouteOnContent, properties: {Match Requirement: content must contain match, alarm: 'FATAL|Order \d+ was lost'}, input: text, to: unmatched}
- {processor: RouteText, properties: {Matching Strategy: Contains, info: INFO}, input: text, to: info}
- {processor: SplitContent, properties: {Byte Sequence: 0A}, input: text, to: splits}
- {processor: SegmentContent, properties: {Segment Size: 64 KB}, input: binary, to: segments}
- {processor: ModifyBytes, properties: {Start Offset: 16 B, End Offset: 16 B}, input: binary}
- {processor: EncodeContent, input: binary}
- {processor: CountText, properties: {Count Non-Empty Lines: true, Count Words: true, Count Characters: true}, input: text}
- {processor: ConvertCharacterSet, properties: {Input Character Set: UTF-8, Output Character Set: UTF-16LE}, input: text}
- {processor: AttributesToCSV, properties: {Destination: flowfile-content, Include Schema: true}, input: text}
- processor: ReplaceTextWithMapping
  properties: {Mapping File: "INFO information\nWARN warning\nERROR error\nOrder Purchase", Maximum Buffer Size: 8 MB}
  input: text
- processor: ScanContent
  properties: {Dictionary File: $DIR/terms.txt}
  files: {terms.txt: "confidential\ntop secret\npassword=\nOrder lost\nBEGIN PRIVATE KEY\ninternal use only\n"}
  input: text
  to: unmatched
