- {processor: IdentifyMimeType, input: text}
- {processor: PackageFlowFile, input: text, to: success}
- processor: UnpackContent
  properties: {Packaging Format: zip}
  input: text
  prepare: {processor: MergeContent, properties: {Merge Format: ZIP, Maximum Number of Entries: "1"}, to: merged}
  to: success
- processor: ModifyCompression
  properties: {Input Compression Strategy: gzip, Output Compression Strategy: zstd}
  input: text
  prepare: {processor: CompressContent, properties: {Compression Format: gzip}}
- {processor: ExtractEmailHeaders, input: email}
- {processor: ExtractEmailAttachments, input: email, to: attachments}
- {processor: ExtractHL7Attributes, input: hl7}
- {processor: RouteHL7, properties: {results: "DECLARE r AS REQUIRED OBX SELECT MESSAGE WHERE MSH.9.1 = 'ORU' AND r.1 > 0"}, input: hl7, to: results}
