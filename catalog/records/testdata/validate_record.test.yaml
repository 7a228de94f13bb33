anchors:
  - &person >-
    {"type":"record","name":"person","fields":[
    {"name":"id","type":"int"},{"name":"name","type":["null","string"]},{"name":"score","type":["null","double"]}]}
  - &order >-
    {"type":"record","name":"order","fields":[
    {"name":"state","type":["null",{"type":"enum","name":"state","symbols":["OPEN","PAID"]}]},
    {"name":"tags","type":["null",{"type":"array","items":"string"}]},
    {"name":"counts","type":["null",{"type":"map","values":"long"}]},
    {"name":"lines","type":["null",{"type":"array","items":{"type":"record","name":"line","fields":[{"name":"sku","type":"string"}]}}]},
    {"name":"ref","type":["null","int","boolean"]}]}
processor: ValidateRecord
properties: {Record Reader: json, Record Writer: writer}
services:
  json: {type: JsonTreeReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *person}}
  orders: {type: JsonTreeReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *order}}
  csv: {type: CSVReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *person, Treat First Line as Header: "true"}}
  inferred: {type: JsonTreeReader}
  writer: {type: JsonRecordSetWriter}
  csvWriter: {type: CSVRecordSetWriter}
  avro: {type: AvroRecordSetWriter}
varies: [why]

tests:
  - name: parts the records, and leaves each as it is
    properties: {Validation Details Attribute Name: why}
    in: {content: '[{"id":1,"name":"a"},{"name":"b"},{"id":"3"},{"score":2,"id":4,"more":[1]},{"id":5,"name":6}]', attributes: {kept: x}}
    out:
      valid:
        content: '[{"id":1,"name":"a"},{"score":2,"id":4,"more":[1]}]'
        attributes: {record.count: "2", mime.type: application/json, kept: x, why: null}
      invalid:
        content: '[{"name":"b"},{"id":"3"},{"id":5,"name":6}]'
        attributes: {record.count: "3", kept: x, why: {matches: ".*/id.*/name.*|.*/name.*/id.*"}}
    counters: {Records Validated: 5, Records Found Valid: 2, Records Found Invalid: 3}

  - name: cuts the reasons short
    properties: {Validation Details Attribute Name: "${to}", Maximum Validation Details Length: "7"}
    in: {content: "{}", attributes: {to: why}}
    out: {invalid: {content: "[{}]", attributes: {why: {matches: ".{7}"}}}}

  - name: refuses extra fields
    properties: {Allow Extra Fields: "false"}
    in: '[{"id":1},{"id":2,"x":{"y":1}},{"id":3,"x":null}]'
    out: {valid: '[{"id":1}]', invalid: '[{"id":2,"x":{"y":1}},{"id":3,"x":null}]'}

  - name: takes what converts, unless it is strict
    properties: {Strict Type Checking: "false"}
    in: '[{"id":"1","name":2,"score":"1.5"},{"id":"one"},{"id":""}]'
    out: {valid: '[{"id":"1","name":2,"score":"1.5"}]', invalid: '[{"id":"one"},{"id":""}]'}

  - name: finds numbers that an int cannot hold
    in: '[{"id":7.9},{"id":3000000000},{"id":null}]'
    out: {invalid: '[{"id":7.9},{"id":3000000000},{"id":null}]'}

  - name: finds them when lenient too
    properties: {Strict Type Checking: "false"}
    in: '[{"id":7.9},{"id":3000000000}]'
    out: {invalid: '[{"id":7.9},{"id":3000000000}]'}
    differs: NiFi takes any number for any other.

  - name: forces the reader's types
    properties: {Force Types From Reader Schema: "true"}
    services:
      writer: {type: JsonRecordSetWriter, properties: {Serialized JSON Input Handling: DISABLED}}
    in: '{"id":"1","name":2}'
    out: {valid: '[{"id":1,"name":"2"}]'}

  - name: finds invalid what cannot be forced
    properties: {Force Types From Reader Schema: "true"}
    in: '[{"id":1},{"id":"x"}]'
    out: {valid: '[{"id":1}]', invalid: '[{"id":"x"}]'}
    differs: NiFi fails the whole FlowFile.

  - name: looks into records, arrays, maps and choices
    properties: {Record Reader: orders, Allow Extra Fields: "false"}
    in: |
      {"state":"OPEN","tags":["a"],"counts":{"k":1},"lines":[{"sku":"x"}],"ref":true}
      {"state":"LOST"}
      {"tags":["a",1]}
      {"tags":["a",null]}
      {"tags":"a"}
      {"counts":{"k":"many"}}
      {"lines":[{"sku":"x"},{}]}
      {"lines":[{"sku":"x","qty":1}]}
      {"ref":"x"}
    out:
      valid: '[{"state":"OPEN","tags":["a"],"counts":{"k":1},"lines":[{"sku":"x"}],"ref":true}]'
      invalid: '[{"state":"LOST"},{"tags":["a",1]},{"tags":["a",null]},{"tags":"a"},{"counts":{"k":"many"}},{"lines":[{"sku":"x"},{}]},{"lines":[{"sku":"x","qty":1}]},{"ref":"x"}]'

  - name: validates inferred records against a text
    properties: {Record Reader: inferred, Schema Access Strategy: schema-text-property, Schema Text: *person, Allow Extra Fields: "false"}
    in: '[{"id":1,"score":1.5},{"id":"2"},{"id":3,"x":1}]'
    out: {valid: '[{"id":1,"score":1.5}]', invalid: '[{"id":"2"},{"id":3,"x":1}]'}

  - name: finds records valid by the schema inferred from them
    properties: {Record Reader: inferred, Allow Extra Fields: "false"}
    in: '[{"a":[1,null],"b":1.5},{"a":"x","b":2,"c":{"d":[]}}]'
    out: {valid: '[{"a":[1,null],"b":1.5},{"a":"x","b":2,"c":{"d":[]}}]'}
    differs: NiFi finds a null element invalid by the schema that it inferred from it.

  - name: validates against a registry's schema
    properties: {Record Reader: inferred, Schema Access Strategy: schema-name, Schema Registry: registry}
    services:
      registry: {type: AvroSchemaRegistry, properties: {person: *person}}
    in:
      - {content: '[{"id":1},{"name":"x"}]', attributes: {schema.name: person}}
      - {content: '{"id":1}', attributes: {schema.name: nobody}}
    out: {valid: '[{"id":1}]', invalid: '[{"name":"x"}]', failure: '{"id":1}'}

  - name: needs a registry for a name
    properties: {Schema Access Strategy: schema-name}
    invalid: Schema Registry

  - name: keeps the cells of CSV
    properties: {Record Reader: csv, Record Writer: csvWriter}
    in: "id,name,score\n1,a,1.5\nx,b,2.5\n,c,3.5\n4,d,high\n5,,\n"
    out: {valid: "id,name,score\n1,a,1.5\n5,,\n", invalid: "id,name,score\nx,b,2.5\n,c,3.5\n4,d,high\n"}

  - name: keeps the cells of a long row
    properties: {Record Reader: csv, Record Writer: csvWriter, Allow Extra Fields: "false"}
    in: "id,name,score\n1,a,1.5\n2,b,2.5,more\n"
    out: {valid: "id,name,score\n1,a,1.5\n", invalid: "id,name,score,unknown_field_index_3\n2,b,2.5,more\n"}

  - name: has a column for an extra field that the first record lacks
    properties: {Record Writer: csvWriter}
    in: '[{"id":1},{"id":2,"x":"y"}]'
    out: {valid: "id,name,score,x\n1,,,\n2,,,y\n"}
    differs: NiFi drops it.

  - name: writes invalid records with a writer of their own
    properties: {Record Writer: avro, Record Writer for Invalid Records: writer}
    varies: [content]
    in: '[{"id":1,"x":2},{"id":"x"}]'
    out:
      valid: {attributes: {mime.type: application/avro-binary, record.count: "1"}}
      invalid: '[{"id":"x"}]'

  - name: fails if Avro cannot hold an invalid record
    properties: {Record Writer: avro}
    in: '[{"id":1},{"id":"x"}]'
    out: {failure: {}}

  - name: sends nothing for no records
    in: "[]"
    counters: {Records Validated: 0}

  - name: fails malformed content, and sends no part of it
    in: '[{"id":1},{},{"id"'
    out: {failure: '[{"id":1},{},{"id"'}
