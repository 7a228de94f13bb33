# pyarrow wrote the files, so they have no Avro schema.
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: [record.error.message]
anchors:
  - &plainLists {type: ParquetReader, properties: {Avro Add List Element Records: "false"}}
services:
  reader: {type: ParquetReader}
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline, Suppress Null Values: always-suppress, Date Format: yyyy-MM-dd}}

tests:
  - name: reads nested values, dates and exact decimals
    services: {reader: *plainLists}
    in: {file: people.parquet}
    out:
      success:
        content: |-
          {"id":1,"name":"Ann","tags":["a","b"],"home":{"city":"Oslo"},"score":{"x":1.5},"born":"1969-12-31","owed":123456789012345678.91}
          {"id":2,"tags":[],"score":{},"born":"2020-02-29","owed":-0.05}
          {"id":3,"name":"Ann","home":{}}
        attributes: {record.count: "3"}

  - name: makes a record of each element by default
    in: {file: people.parquet}
    out: {success: {matches: '.*"tags":\[\{"element":"a"\},\{"element":"b"\}\].*'}}

  - name: gives the same records without Avro Read Compatibility
    services: {reader: {type: ParquetReader, properties: {Avro Read Compatibility: "false"}}}
    in: {file: encodings.parquet}
    out: &encodings
      success: |-
        {"delta":1,"prefixed":"apple","lengths":"x","split":1.5,"flag":true}
        {"delta":-5,"prefixed":"apply","lengths":"","flag":false}
        {"delta":4611686018427387904,"lengths":"yz","split":-2.25}

  - name: reads the newer encodings, and takes record.count alone for no limit
    in: {file: encodings.parquet, attributes: {record.count: "1"}}
    out: *encodings

  - name: reads from an offset
    in: {file: people.parquet, attributes: {record.offset: "1", record.count: "1"}}
    out: {success: {matches: '\{"id":2,[^\n]*', attributes: {record.count: "1"}}}

  - name: reads unsigned numbers, and INT96 as a timestamp
    differs: NiFi reads both numbers as -1, and the timestamp as twelve bytes.
    in: {file: spark.parquet}
    out: {success: '{"big":18446744073709551615,"mid":4294967295,"seen":1700000000123}'}

  - name: reads a file with no rows
    differs: NiFi fails it.
    in: {file: empty.parquet}
    out: {success: {content: "", attributes: {record.count: "0"}}}

  - name: fails what is not Parquet
    in: "id,name\n1,Ann\n2,Bo\n"
    out: {failure: "id,name\n1,Ann\n2,Bo\n"}
