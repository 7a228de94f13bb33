anchors:
  - &schema |
    syntax = "proto3";
    package shop;
    import "google/protobuf/any.proto";
    import "google/protobuf/timestamp.proto";
    message Order {
      map<string, int32> stock = 1;
      message Line { string item = 1; uint32 qty = 2; }
      enum State { NEW = 0; PAID = 1; }
      oneof payment { string card = 2; int64 account = 3; }
      uint64 id = 4;
      State state = 5;
      repeated Line lines = 6;
      repeated sint64 changes = 7;
      google.protobuf.Timestamp at = 8;
      Order parent = 9;
    }
    message Scalars {
      int32 a = 1; sint32 b = 2; uint32 c = 3; int64 d = 4; fixed32 e = 5; sfixed32 f = 6; fixed64 g = 7; sfixed64 h = 8;
      float i = 9; double j = 10; bool k = 11; bytes l = 12; optional string m = 1000;
    }
    message Envelope { google.protobuf.Any body = 1; }
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  reader: {type: StandardProtobufReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *schema, Message Name: "${message}"}}
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}

tests:
  - name: reads maps, oneofs, enums, lists and a timestamp
    in: {base64: "CgcKA251dBAFEgR2aXNhIP///////////wEoATIHCgNudXQQAjIHCgViw7ZsdDoHAYCAgICAQEIICICkp9oGEAU=", attributes: {message: shop.Order}}
    out:
      success:
        content: '{"stock":{"nut":5},"id":18446744073709551615,"state":"PAID","lines":[{"item":"nut","qty":2},{"item":"bölt","qty":null}],"changes":[-1,1099511627776],"at":{"seconds":1800000000,"nanos":5},"parent":null,"card":"visa","account":null}'
        attributes: {record.count: "1"}

  - name: reads each kind of scalar
    in: {base64: "CP///////////wEQAxj/////DyCAgICAgICAgIABLf////81/f///zkAAAAAAAAAgEH8/////////03NzMw9UdejcP1/hD5BWAFiAgD/wj4A", attributes: {message: shop.Scalars}}
    out:
      success: '{"a":-1,"b":-2,"c":4294967295,"d":-9223372036854775808,"e":4294967295,"f":-3,"g":9223372036854775808,"h":-4,"i":0.1,"j":1999999.99,"k":true,"l":[0,-1],"m":""}'

  - name: reads what an Any holds
    differs: NiFi fails with a ClassCastException.
    in: {base64: "Ci4KI3R5cGUuZ29vZ2xlYXBpcy5jb20vc2hvcC5PcmRlci5MaW5lEgcKA251dBAB", attributes: {message: shop.Envelope}}
    out:
      success: '{"body":{"item":"nut","qty":1}}'

  - name: reads no bytes as a message with nothing set
    in: {attributes: {message: shop.Order.Line}}
    out:
      success: '{"item":null,"qty":null}'

  - name: takes the schema from an attribute, and fills in defaults
    services:
      reader: {type: StandardProtobufReader, properties: {Schema Access Strategy: schema-text-property, Message Name: Old}}
    in:
      base64: CAEQAg==
      attributes: {proto.schema: 'syntax = "proto2"; message Old { required int32 a = 1; optional string c = 3 [default = "x"]; }'}
    out:
      success: '{"a":1,"c":"x"}'

  - name: names the message by Confluent's indexes
    services:
      reader: {type: StandardProtobufReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *schema, Message Name Resolution Strategy: MESSAGE_NAME_RESOLVER, Message Name Resolver: names}}
      names: {type: ConfluentProtobufMessageNameResolver}
    in: {base64: "BAAACgNudXQ="}
    out:
      success: '{"item":"nut","qty":null}'

  - name: takes the last of a field that comes twice
    differs: NiFi takes the first.
    in: {base64: "CgNvbGQQAQoDbmV3", attributes: {message: shop.Order.Line}}
    out:
      success: '{"item":"new","qty":1}'

  - name: fails for a message that is cut short
    varies: [record.error.message]
    in: {base64: CgVhYg==, attributes: {message: shop.Order.Line}}
    out:
      failure: {base64: CgVhYg==}

  - name: fails for a string that is not UTF-8
    differs: NiFi replaces the bytes.
    in: {base64: CgH/, attributes: {message: shop.Order.Line}}
    out:
      failure: {attributes: {failure.reason: {matches: '.*field "item".*UTF-8.*'}}}

  - name: refuses a message that the schema lacks
    services:
      reader: {type: StandardProtobufReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *schema, Message Name: Order}}
    invalid: shop.Order

  - name: refuses a schema that does not compile
    services:
      reader: {type: StandardProtobufReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: "message {", Message Name: Order}}
    invalid: Schema Text
