processor: GenerateFlowFile

tests:
  - name: makes one empty FlowFile by default
    out:
      success: {content: "", attributes: {path: ./, mime.type: null}}

  - name: makes a batch of custom text with attributes
    properties:
      Batch Size: 3
      Custom Text: "Grüße ${literal(2):plus(3)}\r\n"
      File Size: 1 KB
      Mime Type: text/plain
      filename: made.txt
      kind: "${literal('a'):toUpper()}"
      empty: ""
    out:
      success: {count: 3, content: "Grüße 5\r\n", attributes: {mime.type: text/plain, filename: made.txt, kind: A, empty: ""}}

  - name: lets Mime Type win over a property
    properties: {Mime Type: a/b, mime.type: c/d}
    out:
      success: {attributes: {mime.type: a/b}}

  - name: does not show one attribute to another
    properties: {a: one, b: "<${a}>", Custom Text: "<${a}>"}
    out:
      success: {content: <>, attributes: {b: <>}}

  - name: takes an expression that gives nothing
    properties: {Custom Text: "${no.such.variable}", File Size: 1 KB}
    out:
      success: ""

  - name: encodes as ISO-8859-1
    properties: {Custom Text: é, Character Set: ISO-8859-1}
    out:
      success: {base64: 6Q==}

  - name: encodes as UTF-16 with a byte order mark
    properties: {Custom Text: é, Character Set: UTF-16}
    out:
      success: {base64: /v8A6Q==}

  - name: refuses text that the character set lacks
    differs: NiFi writes a question mark.
    properties: {Custom Text: 5 €, Character Set: ISO-8859-1}
    invalid: cannot encode

  - name: makes random text
    varies: [content]
    properties: {File Size: "${literal(33)} B", Unique FlowFiles: true, Batch Size: 2}
    out:
      success: {count: 2, matches: '[\t\n -~]{33}'}

  - name: uses parameters
    parameters: {greeting: hello}
    properties: {Custom Text: "#{greeting} ${#{greeting}:length()}"}
    out:
      success: hello 5

  - name: refuses unique custom text
    properties: {Custom Text: a, Unique FlowFiles: true}
    invalid: Custom Text

  - name: refuses binary custom text
    properties: {Custom Text: a, Data Format: Binary}
    invalid: Custom Text

  - name: refuses empty custom text
    properties: {Custom Text: ""}
    invalid: must not be empty

  - name: refuses an empty batch
    properties: {Batch Size: 0}
    invalid: Batch Size

  - name: refuses a size without a unit
    properties: {File Size: 10}
    invalid: File Size
