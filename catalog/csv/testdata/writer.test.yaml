# The reader keeps strictly to RFC 4180, so that it changes nothing.
anchors:
  - &rows "n,text,more\n1,\"a,b\",\"say \"\"hi\"\"\"\n2.5,x\\y,\n,\"l1\nl2\", s \n-3,#x,a|b\n"
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}

tests:
  - name: quotes what needs it, and escapes within quotes
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter}
    in: *rows
    out:
      success: "n,text,more\n1.0,\"a,b\",\"say \\\"hi\\\"\"\n2.5,\"x\\\\y\",\n,\"l1\nl2\",s\n-3.0,\"#x\",a|b\n"

  - name: quotes all
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {Quote Mode: "ALL", Null String: "NULL", Escape Character: "", Include Header Line: "false"}}
    in: *rows
    out:
      success: "\"1.0\",\"a,b\",\"say \"\"hi\"\"\"\n\"2.5\",\"x\\y\",\"NULL\"\n\"NULL\",\"l1\nl2\",\"s\"\n\"-3.0\",\"#x\",\"a|b\"\n"

  - name: quotes nothing
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {Quote Mode: "NONE", Trim Fields: "false"}}
    in: *rows
    out:
      success: "n,text,more\n1.0,a\\,b,say \"hi\"\n2.5,x\\\\y,\n,l1\\nl2, s \n-3.0,#x,a|b\n"

  - name: uses other marks
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {Value Separator: "|", Quote Character: "'", Record Separator: "\\r\\n", Include Trailing Delimiter: "true", Escape Character: ""}}
    in: *rows
    out:
      success: "n|text|more|\r\n1.0|a,b|say \"hi\"|\r\n2.5|x\\y||\r\n|'l1\nl2'|s|\r\n-3.0|'#x'|'a|b'|\r\n"

  - name: writes RFC 4180
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "rfc-4180"}}
    in: *rows
    out:
      success: "n,text,more\r\n1.0,\"a,b\",\"say \"\"hi\"\"\"\r\n2.5,x\\y,\r\n,\"l1\nl2\",\" s \"\r\n-3.0,\"#x\",a|b\r\n"

  - name: writes Excel
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "excel"}}
    in: *rows
    out:
      success: "n,text,more\r\n1.0,\"a,b\",\"say \"\"hi\"\"\"\r\n2.5,x\\y,\r\n,\"l1\nl2\",\" s \"\r\n-3.0,\"#x\",a|b\r\n"

  - name: writes tabs
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "tdf"}}
    in: *rows
    out:
      success: "n\ttext\tmore\r\n1.0\ta,b\t\"say \"\"hi\"\"\"\r\n2.5\tx\\y\t\r\n\t\"l1\nl2\"\t\" s \"\r\n-3.0\t\"#x\"\ta|b\r\n"

  - name: writes MySQL
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "mysql"}}
    in: *rows
    out:
      success: "n\ttext\tmore\n1.0\ta,b\tsay \"hi\"\n2.5\tx\\\\y\t\\N\n\\N\tl1\\nl2\t s \n-3.0\t#x\ta|b\n"

  - name: writes Informix
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "informix-unload"}}
    in: *rows
    out:
      success: "n|text|more\n1.0|a,b|\"say \\\"hi\\\"\"\n2.5|\"x\\\\y\"|\n|\"l1\nl2\"|\" s \"\n-3.0|\"#x\"|\"a|b\"\n"

  - name: writes Informix without escapes
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "informix-unload-csv"}}
    in: *rows
    out:
      success: "n,text,more\n1.0,\"a,b\",\"say \"\"hi\"\"\"\n2.5,x\\y,\n,\"l1\nl2\",\" s \"\n-3.0,\"#x\",a|b\n"

  - name: quotes less as FastCSV
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "rfc-4180", CSV Writer: "fast-csv"}}
    in: *rows
    out:
      success: "n,text,more\r\n1.0,\"a,b\",\"say \"\"hi\"\"\"\r\n2.5,x\\y,\r\n,\"l1\nl2\", s \r\n-3.0,#x,a|b\r\n"

  - name: keeps text from running as a formula in Excel
    differs: NiFi writes formulas as they are.
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "csv-header-derived"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "excel"}}
    in: "=a,b\n=1+2,-5.5\n@SUM(A1),+47 123\n"
    out:
      success: "'=a,b\r\n'=1+2,-5.5\r\n'@SUM(A1),'+47 123\r\n"

  - name: keeps a record of nulls from being a blank line
    differs: NiFi writes an empty line, which it then skips.
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter}
    in: "a\nx\n\n"
    out:
      success: "a\nx\n\"\"\n"

  - name: keeps a row from being a comment
    differs: NiFi writes a row that it then skips.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Comment Marker: "%"}}
    in: "a,b\n%1,%2\n"
    out:
      success: "a,b\n\"%1\",%2\n"

  - name: writes its own schema, and says which
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Schema Access Strategy: "schema-text-property", Schema Text: "{\"type\": \"record\", \"name\": \"row\", \"fields\": [{\"name\": \"b\", \"type\": [\"null\", \"string\"]}, {\"name\": \"c\", \"type\": [\"null\", \"int\"]}]}", Schema Write Strategy: "full-schema-attribute"}}
    in: "a,b\n1,2\n"
    out:
      success: {content: "b,c\n2,\n", attributes: {avro.schema: {matches: '.*"c".*'}}}

  - name: writes another character set
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Character Set: "UTF-16"}}
    in: "a\né\n"
    out:
      success: {base64: /v8AYQAKAOkACg==}

  - name: refuses what the character set lacks
    differs: NiFi writes a question mark.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Character Set: "ISO-8859-1"}}
    in: "a\nx\n€\n"
    varies: [record.error.message]
    out:
      failure: {content: "a\nx\n€\n", attributes: {record.error.message: {matches: "record 2: .*cannot hold the character \"€\""}}}
