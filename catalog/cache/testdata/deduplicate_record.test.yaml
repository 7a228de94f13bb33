processor: DeduplicateRecord
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
  csv: {type: CSVReader}
  out: {type: CSVRecordSetWriter}
properties:
  Record Reader: csv
  Record Writer: out
  Deduplication Strategy: multiple
  Distributed Map Cache Client: client
  Cache Entry Identifier: true
  key: /name

tests:
  - name: finds duplicates across FlowFiles
    in: "name,city\nann,Oslo\nbob,Oslo\nann,Rome\n"
    out:
      original: {}
      non-duplicate: "name,city\nann,Oslo\nbob,Oslo\n"
      duplicate: "name,city\nann,Rome\n"
    then:
      - in: "name,city\nbob,Bern\ncy,Bern\n"
        out:
          original: {}
          non-duplicate: "name,city\ncy,Bern\n"
          duplicate: "name,city\nbob,Bern\n"
