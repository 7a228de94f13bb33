processor: ValidateJson
properties:
  JSON Schema: &schema '{"type":"object","required":["n"],"properties":{"n":{"type":"integer","maximum":9}}}'
varies: [json.validation.errors]
tests:
  - name: routes by the schema
    in: ['{"n":1}', "/* a */ {\"n\":2,\"u\":\"//\"} // b", '{"n":10}', "{"]
    out:
      valid: ['{"n":1}', {}]
      invalid: {content: '{"n":10}', attributes: {json.validation.errors: {matches: '\[.*/n.*maximum.*\]'}}}
      failure: "{"
  - name: checks every line
    differs: NiFi sends valid lines to failure.
    properties: {Input Format: JSON_LINES}
    in: ["{\"n\":1}\r\n\r\n{\"n\":2}\r\n", "{\"n\":1}\n\n{}", "{\"n\":1}\n{"]
    out:
      valid: {}
      invalid: {attributes: {json.validation.errors: {matches: "JSON at line 3 is invalid: .*"}}}
      failure: {}
  - name: takes a schema from a registry
    services:
      registry: {type: StandardJsonSchemaRegistry, properties: {small: *schema}}
    properties: {JSON Schema: null, Schema Access Strategy: SCHEMA_NAME_PROPERTY, JSON Schema Registry: registry}
    in: [{content: '{"n":1}', attributes: {schema.name: small}}, {content: "{}", attributes: {schema.name: other}}]
    out: {valid: '{"n":1}', failure: "{}"}
  - name: passes no value unchecked
    differs: NiFi checks only the first.
    in: "{\"n\":1}\n{}"
    out: {failure: {}}
  - name: loads no other document
    differs: NiFi tries to load it.
    properties: {JSON Schema: '{"$ref":"other.json"}'}
    invalid: another document
