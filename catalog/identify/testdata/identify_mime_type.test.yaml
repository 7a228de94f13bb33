processor: IdentifyMimeType
anchors:
  - &custom |
    <mime-info>
      <mime-type type="application/x-orders">
        <magic priority="60"><match type="string" offset="0:4" value="ORDERS/"/></magic>
        <glob pattern="*.orders"/>
      </mime-type>
    </mime-info>
  - &mixed [{content: "  ORDERS/1"}, {content: "%PDF-1.7\n"}]

tests:
  - name: knows the usual types
    in:
      - {base64: iVBORw0KGgoAAAANSUhEUg==, attributes: {filename: a.csv}}
      - {base64: /9j/4AAQSkZJRgA=, attributes: {filename: a}}
      - {content: "%PDF-1.7\n", attributes: {filename: a}}
      - {base64: H4sIAAAAAAACA0sEAEO+t+gBAAAA, attributes: {filename: a.tgz}}
      - {base64: KLUv/QAA, attributes: {filename: a}}
      - {file: ../../packing/testdata/archives/files.tar, attributes: {filename: a}}
      - {file: ../../packing/testdata/archives/files.zip, attributes: {filename: a}}
      - {base64: UEsDBBQAAAAAAAAAIQCDFtyMAQAAAAEAAAATAAAAW0NvbnRlbnRfVHlwZXNdLnhtbHhQSwMEFAAAAAAAAAAhAIMW3IwBAAAAAQAAABoAAAB4bC9fcmVscy93b3JrYm9vay54bWwucmVsc3hQSwECFAMUAAAAAAAAACEAgxbcjAEAAAABAAAAEwAAAAAAAAAAAAAAgAEAAAAAW0NvbnRlbnRfVHlwZXNdLnhtbFBLAQIUAxQAAAAAAAAAIQCDFtyMAQAAAAEAAAAaAAAAAAAAAAAAAACAATIAAAB4bC9fcmVscy93b3JrYm9vay54bWwucmVsc1BLBQYAAAAAAgACAIkAAABrAAAAAAA=, attributes: {filename: a}}
      - {base64: TmlGaUZGMwAAAAAAAAAAAAA=, attributes: {filename: a}}
      - {base64: UEFSMRUAFQA=, attributes: {filename: a}}
      - {content: "<?xml version='1.0'?><a/>", attributes: {filename: a}}
      - {content: "<?xml version='1.0'?><svg xmlns='http://www.w3.org/2000/svg'/>", attributes: {filename: a}}
      - {content: "<!DOCTYPE html><html><p>a", attributes: {filename: a}}
      - {content: "From: a@example.com\r\nDate: today\r\nSubject: b\r\n\r\nc", attributes: {filename: a}}
      - {content: "{}", attributes: {filename: a}}
      - {content: "{}", attributes: {filename: a.json}}
      - {content: "a,b\n", attributes: {filename: A.CSV}}
      - {content: plain, attributes: {filename: a.pdf}}
      - {base64: AAECAwQFBgc=, attributes: {filename: a}}
      - {content: "", attributes: {filename: a}}
      - {content: "", attributes: {filename: a.txt}}
    out:
      success:
        - attributes: {mime.type: image/png, mime.extension: ".png"}
        - attributes: {mime.type: image/jpeg, mime.extension: ".jpg"}
        - attributes: {mime.type: application/pdf, mime.extension: ".pdf"}
        - attributes: {mime.type: application/gzip, mime.extension: ".gz"}
        - attributes: {mime.type: application/zstd, mime.extension: ".zst"}
        - attributes: {mime.type: application/x-tar, mime.extension: ".tar"}
        - attributes: {mime.type: application/zip, mime.extension: ".zip"}
        - attributes: {mime.type: application/vnd.openxmlformats-officedocument.spreadsheetml.sheet, mime.extension: ".xlsx"}
        - attributes: {mime.type: application/flowfile-v3, mime.extension: ""}
        - attributes: {mime.type: application/x-parquet, mime.extension: ".parquet"}
        - attributes: {mime.type: application/xml, mime.extension: ".xml"}
        - attributes: {mime.type: image/svg+xml, mime.extension: ".svg"}
        - attributes: {mime.type: text/html, mime.extension: ".html"}
        - attributes: {mime.type: message/rfc822, mime.extension: ".eml"}
        - attributes: {mime.type: text/plain, mime.extension: ".txt"}
        - attributes: {mime.type: application/json, mime.extension: ".json"}
        - attributes: {mime.type: text/csv, mime.extension: ".csv"}
        - attributes: {mime.type: text/plain, mime.extension: ".txt"}
        - attributes: {mime.type: application/octet-stream, mime.extension: ".bin"}
        - attributes: {mime.type: application/octet-stream, mime.extension: ".bin"}
        - attributes: {mime.type: text/plain, mime.extension: ".txt"}

  - name: can ignore the filename
    properties: {Use Filename In Detection: false}
    in: {content: "a,b\n", attributes: {filename: a.csv}}
    out: {success: {content: "a,b\n", attributes: {mime.type: text/plain}}}

  - name: guesses the character set of text
    in: ["plain\n", "plain\r\n", "Grüße aus Köln, à bientôt", {base64: //5oAGUAbABsAG8A}, "%PDF-1.7\n"]
    out:
      success:
        - attributes: {mime.charset: ISO-8859-1}
        - attributes: {mime.charset: windows-1252}
        - attributes: {mime.charset: UTF-8}
        - attributes: {mime.charset: UTF-16LE}
        - attributes: {mime.charset: null}

  - name: adds custom types
    properties: {Config Strategy: Merge, Custom MIME Configuration: *custom}
    in: *mixed
    out:
      success:
        - attributes: {mime.type: application/x-orders, mime.extension: .orders}
        - attributes: {mime.type: application/pdf}

  - name: knows only the custom types
    properties: {Config Strategy: Replace, Custom MIME Configuration: *custom}
    in: *mixed
    out:
      success:
        - attributes: {mime.type: application/x-orders}
        - attributes: {mime.type: text/plain, mime.extension: ""}

  - name: refuses a configuration that is not XML
    properties: {Config Strategy: Replace, Custom MIME Configuration: "<mime-info>"}
    invalid: Custom MIME Configuration
