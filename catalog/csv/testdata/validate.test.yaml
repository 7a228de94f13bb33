processor: ValidateCsv
properties: {Schema: 'ParseInt(), Optional(StrMinMax(1,3))'}
varies: [validation.error.message]
tests:
  - name: routes whole files
    in: ["\uFEFFn,s\r\n1,\"a,\"\r\n\r\n2,\r\n", "n,s\n1,a\nx,b", "n,s\n1", "n,s\n,", "n,s\n1,\"a"]
    out:
      valid: "\uFEFFn,s\r\n1,\"a,\"\r\n\r\n2,\r\n"
      invalid:
        - {content: "n,s\n1,a\nx,b", attributes: {validation.error.message: {matches: ".*line.3.*"}}}
        - {count: 3}
  - name: divides rows
    properties: {Validation Strategy: Line by line validation, End of Line Symbols: '\r\n'}
    in: "n,s\n1,\"a\nb\"\nx,b\n3,c\n"
    out:
      valid: {content: "n,s\r\n1,\"a\nb\"\r\n3,c", attributes: {count.valid.lines: "2", count.total.lines: "3"}}
      invalid: {content: "n,s\r\nx,b", attributes: {count.invalid.lines: "1", count.total.lines: "3"}}
  - name: counts rows that are all alike
    differs: NiFi counts one too many.
    properties: {Validation Strategy: Line by line validation, Header: "false"}
    in: ["1,a", "x,a"]
    out:
      valid: {content: "1,a", attributes: {count.valid.lines: "1"}}
      invalid: {content: "x,a", attributes: {count.invalid.lines: "1"}}
  - name: goes on after a quote that is not closed
    differs: NiFi leaves the line break on the cut row.
    properties: {Validation Strategy: Line by line validation, Header: "false", Max Lines Per Row: "1"}
    in: "1,\"a\n2,b"
    out: {valid: "2,b", invalid: "1,\"a"}
  - name: names every faulty cell
    properties: {Include Violations: "true", Delimiter Character: ;}
    in: "n;s\nx;long"
    out: {invalid: {attributes: {validation.error.message: {matches: ".*column.1.*column.2.*"}}}}
  - name: checks an attribute against its header
    properties: {Schema: null, CSV Source Attribute: rows}
    in: [{content: a, attributes: {rows: "a,b\n1,"}}, {content: b, attributes: {rows: "a,b\n1"}}, c]
    out: {valid: a, invalid: [b, c]}
  - name: refuses an unknown cell processor
    properties: {Schema: "Null, ParseColour()"}
    invalid: column 2
  - name: names the delimiter when a row is one cell
    differs: NiFi has other words.
    in: "n;s\n1;a"
    out: {invalid: {attributes: {validation.error.message: 'line 2: the row has 1 cell, and must have 2; the Delimiter Character is ","'}}}
  - name: says what to do with content that is not UTF-8
    differs: NiFi reads stand-ins for the bytes.
    in: {base64: bixzCjEs6Q==}
    out: {invalid: {attributes: {validation.error.message: "line 2: the content is not UTF-8; put ConvertCharacterSet first"}}}
