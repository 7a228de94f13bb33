# The bytes of a file are the writer's own affair, so what is compared has been read again.
flow:
  name: there and back
  parameters: {codec: UNCOMPRESSED, version: PARQUET_1_0, oldLists: "true"}
  services:
    FromJSON: {type: JsonTreeReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: "${schema}", Date Format: yyyy-MM-dd}}
    ToParquet:
      type: ParquetRecordSetWriter
      properties: {Compression Type: "#{codec}", Writer Version: "#{version}", Avro Write Old List Structure: "#{oldLists}", Page Size: "${literal(4)} KB"}
    FromParquet: {type: ParquetReader}
    ToJSON: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline, Date Format: yyyy-MM-dd, Schema Write Strategy: full-schema-attribute}}
  inputPorts: {in: {to: Write}}
  outputPorts: [out, failed]
  processors:
    Write: {type: ConvertRecord, properties: {Record Reader: FromJSON, Record Writer: ToParquet}, to: {success: Read, failure: failed}}
    Read: {type: ConvertRecord, properties: {Record Reader: FromParquet, Record Writer: ToJSON}, to: {success: out, failure: failed}}
varies: [record.error.message]
anchors:
  - &schema >-
    {"type":"record","name":"order","namespace":"shop","fields":[{"name":"id","type":"long"},{"name":"note","type":["null","string"]},{"name":"day","type":{"type":"int","logicalType":"date"}},{"name":"sum","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},{"name":"state","type":{"type":"enum","name":"state","symbols":["new","paid"]}},{"name":"code","type":["null","int","string"]},{"name":"lines","type":{"type":"array","items":{"type":"record","name":"line","fields":[{"name":"sizes","type":{"type":"array","items":"int"}}]}}},{"name":"tags","type":{"type":"map","values":"boolean"}}]}
  - &orders |-
    {"id":1,"note":"é","day":"2027-01-31","sum":-12.25,"state":"paid","code":7,"lines":[{"sizes":[1,2]},{"sizes":[]}],"tags":{"gift":true}}
    {"id":2,"note":null,"day":"1969-12-31","sum":0.75,"state":"new","code":"x7","lines":[],"tags":{}}
  - &gaps {content: '{"a":[1,null]}', attributes: {schema: '{"type":"record","name":"r","fields":[{"name":"a","type":{"type":"array","items":["null","int"]}}]}'}}
in: {content: *orders, attributes: {schema: *schema}}
out: {out: {content: *orders, attributes: {avro.schema: *schema, record.count: "2"}}}

tests:
  - name: keeps the records and their schema
  - name: writes standard lists and the second version
    parameters: {oldLists: "false", version: PARQUET_2_0, codec: GZIP}
  - name: compresses with snappy
    parameters: {codec: SNAPPY}

  - name: fails a null in a list of the old structure
    in: *gaps
    out: {failed: '{"a":[1,null]}'}

  - name: keeps a null in a standard list
    parameters: {oldLists: "false"}
    in: *gaps
    out: {out: '{"a":[1,null]}'}

  - name: does not let an old offset hide the new records
    differs: NiFi leaves the attribute, and the next reader passes over a record.
    in: {content: *orders, attributes: {schema: *schema, record.offset: "1"}}
    out: {out: {content: *orders, attributes: {record.offset: "0"}}}
