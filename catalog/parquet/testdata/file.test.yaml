processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  reader: {type: JsonTreeReader}
  writer: {type: ParquetRecordSetWriter}

tests:
  - name: writes a file and says what it is
    varies: [content]
    in: '[{"id": 1}, {"id": 2}]'
    out: {success: {matches: 'PAR1.*parquet\.avro\.schema.*PAR1', attributes: {mime.type: application/parquet, record.count: "2"}}}

  - name: refuses LZO
    differs: NiFi takes it, and then fails each FlowFile for want of the codec.
    services: {writer: {type: ParquetRecordSetWriter, properties: {Compression Type: LZO}}}
    invalid: LZO
