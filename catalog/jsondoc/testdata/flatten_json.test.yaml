processor: FlattenJson
in: &nested '{"a":{"b":12345678901234567890,"c":[1,2],"d":[{"e":{"f":null}}],"g":{}}}'
tests:
  - name: keeps arrays
    out: {success: '{"a.b":12345678901234567890,"a.c":[1,2],"a.d":[{"e.f":null}],"a.g":{}}'}
  - name: normal
    properties: {Flatten Mode: normal}
    out: {success: &flat '{"a.b":12345678901234567890,"a.c[0]":1,"a.c[1]":2,"a.d[0].e.f":null,"a.g":{}}'}
  - name: dot notation
    properties: {Flatten Mode: dot notation, Separator: _}
    out: {success: &dotted '{"a_b":12345678901234567890,"a_c_0":1,"a_c_1":2,"a_d_0_e_f":null,"a_g":{}}'}
  - name: keeps primitive arrays
    properties: {Flatten Mode: keep primitive arrays}
    out: {success: '{"a.b":12345678901234567890,"a.c":[1,2],"a.d[0].e.f":null,"a.g":{}}'}
  - name: odd keys, roots and text
    in: ['{"a":{"b.c":"é/"}}', '[{"a":{"b":1}}]', "{}", "7", "{"]
    out:
      success: ['{"a[\"b.c\"]":"\u00E9\/"}', '[{"a.b":1}]', "{}", "7"]
      failure: "{"
  - name: drops zeros at the end of a fraction
    in: '{"a":{"b":1.10}}'
    out: {success: '{"a.b":1.1}'}
  - name: indents
    properties: {Pretty Print JSON: "true"}
    in: '{"a":{"b":[1,2],"c":"é"}}'
    out: {success: "{\n  \"a.b\" : [ 1, 2 ],\n  \"a.c\" : \"\\u00E9\"\n}"}
  - name: indents what is empty or nested
    differs: NiFi has more white space there.
    properties: {Pretty Print JSON: "true"}
    in: '{"a":{"b":[1,[],{"d":{}}],"c":"é/"}}'
    out: {success: "{\n  \"a.b\" : [ 1, [ ], {\n    \"d\" : { }\n  } ],\n  \"a.c\" : \"\\u00E9\\/\"\n}"}
  - name: unflattens
    properties: {Return Type: unflatten}
    in: [*flat, '{"a[\"b.c\"][2]":"é/"}', '{"[0].a":1}']
    out: {success: [*nested, '{"a":{"b.c":[null,null,"é/"]}}', '[{"a":1}]']}
  - name: unflattens dot notation
    differs: NiFi fails with this separator.
    properties: {Return Type: unflatten, Flatten Mode: dot notation, Separator: _}
    in: *dotted
    out: {success: *nested}
  - name: loses no value to an equal key
    differs: NiFi keeps the last.
    properties: {Ignore Reserved Characters: "true"}
    in: '{"a.b":1,"a":{"b":2}}'
    out: {failure: {attributes: {failure.reason: {matches: ".*two values.*"}}}}
  - name: loses no value to a taken place, and makes up few
    differs: NiFi keeps the last, and has no limit.
    properties: {Return Type: unflatten}
    in: ['{"a.b":1,"a":2}', '{"a[1000001]":1,"a":2}']
    out:
      failure:
        - attributes: {failure.reason: {matches: ".*another key.*"}}
        - attributes: {failure.reason: {matches: ".*gaps.*"}}
