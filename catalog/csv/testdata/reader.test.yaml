# The writer shows the types by quoting all but numbers.
anchors:
  - &order '{"type": "record", "name": "row", "fields": [{"name": "id", "type": "int"}, {"name": "item", "type": ["null", "string"], "aliases": ["product"]}, {"name": "price", "type": ["null", "double"]}]}'
  - &texts '{"type": "record", "name": "row", "fields": [{"name": "a", "type": ["null", "string"]}, {"name": "b", "type": ["null", "string"]}]}'
  - &defaults '{"type": "record", "name": "row", "fields": [{"name": "a", "type": ["null", "string"]}, {"name": "b", "type": "int", "default": 7}]}'
  - &dated '{"type": "record", "name": "row", "fields": [{"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}]}, {"name": "at", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]}]}'
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}

tests:
  - name: infers numbers, booleans and text
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Quote Mode: "NON_NUMERIC"}}
    in: "i,l,f,b,s,n\n1,3000000000,1.50,true,x,\n-2,4,3,FALSE,y z,\n"
    out:
      success: {content: "\"i\",\"l\",\"f\",\"b\",\"s\",\"n\"\n1,3000000000,1.5,\"true\",\"x\",\n-2,4,3.0,\"false\",\"y z\",\n", attributes: {record.count: "2", mime.type: text/csv}}

  - name: infers dates by the formats
    differs: NiFi infers strings until the reader is enabled a second time.
    services:
      reader: {type: CSVReader, properties: {Date Format: "dd.MM.yyyy", Time Format: "HH:mm", Timestamp Format: "dd.MM.yyyy HH:mm"}}
      writer: {type: CSVRecordSetWriter, properties: {Date Format: "yyyy-MM-dd", Time Format: "HH:mm:ss", Timestamp Format: "yyyy-MM-dd'T'HH:mm"}}
    in: "d,t,s\n31.01.2027,10:30,01.02.2027 23:59\n"
    out:
      success: "d,t,s\n2027-01-31,10:30:00,2027-02-01T23:59\n"

  - name: keeps a column of numbers and words
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,x\nn/a,y\n"
    out:
      success: "a,b\n1,x\nn/a,y\n"

  - name: keeps leading zeros and every digit
    differs: NiFi writes 731 and 2.0E7.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "zip,amount\n00731,19999999.99\n"
    out:
      success: "zip,amount\n00731,1.999999999E7\n"

  - name: keeps both values of a repeated name
    differs: NiFi loses one.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "qty,item,qty\n1,pen,2\n"
    out:
      success: "qty,item,qty_1\n1,pen,2\n"

  - name: refuses a repeated name if told to
    services:
      reader: {type: CSVReader, properties: {Allow Duplicate Header Names: "false"}}
      writer: {type: CSVRecordSetWriter}
    in: "qty,qty\n1,2\n"
    varies: [record.error.message]
    out:
      failure: {content: "qty,qty\n1,2\n", attributes: {record.error.message: {matches: '.+'}}}

  - name: makes strings of the header
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "csv-header-derived"}}
      writer: {type: CSVRecordSetWriter, properties: {Quote Mode: "NON_NUMERIC"}}
    in: "a,b\n007,1.50\n1\n"
    out:
      success: "\"a\",\"b\"\n\"007\",\"1.50\"\n\"1\",\n"

  - name: reads a header alone
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n"
    out:
      success: {content: "a,b\n", attributes: {record.count: "0"}}

  - name: reads nothing
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {Include Header Line: "false"}}
    in: ""
    out:
      success: {content: "", attributes: {record.count: "0"}}

  - name: drops a FlowFile with no records if told to
    properties: {Include Zero Record FlowFiles: "false"}
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n"
    counters: {Records Processed: 0}

  - name: finds fields by name and alias
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *order, Treat First Line as Header: "true"}}
      writer: {type: CSVRecordSetWriter}
    in: "price,note,product,id\n1.5,x,pen,1\n"
    out:
      success: "id,item,price\n1,pen,1.5\n"

  - name: reads in order without a header
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *order}}
      writer: {type: CSVRecordSetWriter}
    in: "1,pen,1.5\n2\n"
    out:
      success: "id,item,price\n1,pen,1.5\n2,,\n"

  - name: ignores the names if told to
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *order, Treat First Line as Header: "true", Ignore CSV Header Column Names: "true"}}
      writer: {type: CSVRecordSetWriter}
    in: "w,x,y,z\n1,pen,1.5,more\n"
    out:
      success: "id,item,price\n1,pen,1.5\n"

  - name: fills an empty cell with the default
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *defaults}}
      writer: {type: CSVRecordSetWriter}
    in: "x,\ny\n"
    out:
      success: "a,b\nx,7\ny,7\n"

  - name: names the line and field of a bad value
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *order, Treat First Line as Header: "true"}}
      writer: {type: CSVRecordSetWriter}
    in: "id,item,price\n1,pen,1.5\n2,ink,\"2,5\"\n"
    varies: [record.error.message]
    out:
      failure: {content: "id,item,price\n1,pen,1.5\n2,ink,\"2,5\"\n", attributes: {record.error.message: {matches: '.+'}}}

  - name: requires a required field
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *order}}
      writer: {type: CSVRecordSetWriter}
    in: ",pen,1.5\n"
    varies: [record.error.message]
    out:
      failure: {content: ",pen,1.5\n", attributes: {record.error.message: {matches: '.+'}}}

  - name: names the format that a date misses
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *dated, Date Format: "yyyy-MM-dd"}}
      writer: {type: CSVRecordSetWriter}
    in: "01/02/2027,\n"
    varies: [record.error.message]
    out:
      failure: {content: "01/02/2027,\n", attributes: {record.error.message: {matches: '.+'}}}

  - name: refuses the day number of a spreadsheet
    differs: NiFi reads it as 1970-01-01.
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *dated, Date Format: "yyyy-MM-dd"}}
      writer: {type: CSVRecordSetWriter}
    in: "45322,\n"
    varies: [record.error.message]
    out:
      failure: {content: "45322,\n", attributes: {record.error.message: {matches: ".*Date Format.*"}}}

  - name: refuses a short row while inferring
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,2\n3\n"
    varies: [record.error.message]
    out:
      failure: {content: "a,b\n1,2\n3\n", attributes: {record.error.message: {matches: '.+'}}}

  - name: refuses a long row
    differs: NiFi drops the last cell.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,2\n3,4,5\n"
    varies: [record.error.message]
    out:
      failure: {content: "a,b\n1,2\n3,4,5\n", attributes: {record.error.message: {matches: "line 3: the row has 3 cells.*"}}}

  - name: refuses semicolons
    differs: NiFi reads one column.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a;b\n1;2\n"
    varies: [record.error.message]
    out:
      failure: {content: "a;b\n1;2\n", attributes: {record.error.message: {matches: ".*Value Separator.*"}}}

  - name: refuses a header that was not declared
    differs: NiFi makes a record of it.
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *texts}}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,2\n"
    varies: [record.error.message]
    out:
      failure: {content: "a,b\n1,2\n", attributes: {record.error.message: {matches: ".*Treat First Line as Header.*"}}}

  - name: refuses a header in another case
    differs: NiFi makes the field null.
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: "schema-text-property", Schema Text: *texts, Treat First Line as Header: "true"}}
      writer: {type: CSVRecordSetWriter}
    in: "a,B\n1,2\n"
    varies: [record.error.message]
    out:
      failure: {content: "a,B\n1,2\n", attributes: {record.error.message: {matches: ".*has \"B\" where the schema has \"b\".*"}}}

  - name: refuses a path that escapes would change
    differs: NiFi puts a tab and a line break in it.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,C:\\temp\\new\n"
    varies: [record.error.message]
    out:
      failure: {content: "a,b\n1,C:\\temp\\new\n", attributes: {record.error.message: {matches: ".*Escape Character.*"}}}

  - name: reads a path with no escape character
    services:
      reader: {type: CSVReader, properties: {Escape Character: ""}}
      writer: {type: CSVRecordSetWriter, properties: {Escape Character: ""}}
    in: "a,b\n1,C:\\temp\\\n"
    out:
      success: "a,b\n1,C:\\temp\\\n"

  - name: reads escapes
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "rfc-4180"}}
    in: "a,b\nx\\,y\\tz,\"p\\\"q\"\"r\\\\s\"\n"
    out:
      success: "a,b\r\n\"x,y\tz\",\"p\"\"q\"\"r\\s\"\r\n"

  - name: skips a byte order mark, blank lines and comments
    services:
      reader: {type: CSVReader, properties: {Comment Marker: "#"}}
      writer: {type: CSVRecordSetWriter}
    in: "\uFEFF# Orders\r\na,b\r\n\r\n1,#2\r\n# end"
    out:
      success: "a,b\n1,\"#2\"\n"

  - name: skips a row of empty cells
    differs: NiFi makes a record of nulls.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,2\n,\n"
    out:
      success: "a,b\n1,2\n"

  - name: trims, and reads the null string
    services:
      reader: {type: CSVReader, properties: {Schema Access Strategy: csv-header-derived, Null String: "NULL"}}
      writer: {type: CSVRecordSetWriter, properties: {Trim Fields: "false"}}
    in: "a,b,c\n x ,\" y \",w\n \"z\",\"NULL\", NULL\n"
    out:
      success: "a,b,c\nx,y,w\nz,,\n"

  - name: leaves spaces if told to
    services:
      reader: {type: CSVReader, properties: {Trim Fields: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {Trim Fields: "false"}}
    in: "a,b\n x ,y\n"
    out:
      success: "a,b\n\" x \",y\n"

  - name: takes its marks from attributes
    services:
      reader: {type: CSVReader, properties: {Value Separator: "${separator}", Quote Character: "${quote}", Comment Marker: "${comment}"}}
      writer: {type: CSVRecordSetWriter}
    in: {content: "a\tb\n'x\ty'\t2\n", attributes: {separator: '\t', quote: "'"}}
    out:
      success: "a,b\nx\ty,2\n"

  - name: ends rows at a record separator
    differs: NiFi ignores the property.
    services:
      reader: {type: CSVReader, properties: {Record Separator: "~"}}
      writer: {type: CSVRecordSetWriter}
    in: "a,b~1,2~3,4~"
    out:
      success: "a,b\n1,2\n3,4\n"

  - name: trims double quotes in RFC 4180
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180"}}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n\"\"\"x\"\"\",1\n"
    out:
      success: "a,b\nx,1\n"

  - name: keeps double quotes if told to
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180", Trim Double Quote: "false"}}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "rfc-4180"}}
    in: "a,b\n\"\"\"x\"\"\",1\n"
    out:
      success: "a,b\r\n\"\"\"x\"\"\",1\r\n"

  - name: keeps doubled quotes in other formats
    differs: NiFi removes the first and the last.
    services:
      reader: {type: CSVReader}
      writer: {type: CSVRecordSetWriter, properties: {CSV Format: "rfc-4180"}}
    in: "a,b\n\"\"\"x\"\" or \"\"y\"\"\",1\n"
    out:
      success: "a,b\r\n\"\"\"x\"\" or \"\"y\"\"\",1\r\n"

  - name: reads an empty line as null in one column
    services:
      reader: {type: CSVReader, properties: {CSV Format: "rfc-4180"}}
      writer: {type: CSVRecordSetWriter, properties: {Null String: "NULL"}}
    in: "a\nx\n\ny\n"
    out:
      success: "a\nx\nNULL\ny\n"

  - name: reads Excel
    services:
      reader: {type: CSVReader, properties: {CSV Format: "excel"}}
      writer: {type: CSVRecordSetWriter, properties: {Escape Character: ""}}
    in: "a,b\r\n\"x\r\ny\"z,C:\\temp\r\n"
    out:
      success: "a,b\n\"x\r\nyz\",C:\\temp\n"

  - name: reads tabs
    services:
      reader: {type: CSVReader, properties: {CSV Format: "tdf"}}
      writer: {type: CSVRecordSetWriter}
    in: "a\tb\tc\n x \t\t \"y\tz\" \n"
    out:
      success: "a,b,c\nx,,y\tz\n"

  - name: reads MySQL
    services:
      reader: {type: CSVReader, properties: {CSV Format: "mysql", Schema Access Strategy: "schema-text-property", Schema Text: *texts}}
      writer: {type: CSVRecordSetWriter, properties: {Escape Character: ""}}
    in: "x\\ty\"\t\\N\n"
    out:
      success: "a,b\n\"x\ty\"\"\",\n"

  - name: reads Informix
    services:
      reader: {type: CSVReader, properties: {CSV Format: "informix-unload", Schema Access Strategy: "schema-text-property", Schema Text: *texts}}
      writer: {type: CSVRecordSetWriter}
    in: "x\\|y|z|\n"
    out:
      success: "a,b\nx|y,z\n"

  - name: reads Informix without escapes
    services:
      reader: {type: CSVReader, properties: {CSV Format: "informix-unload-csv"}}
      writer: {type: CSVRecordSetWriter, properties: {Escape Character: ""}}
    in: "a,b\nx\\t,\"y,z\"\n"
    out:
      success: "a,b\nx\\t,\"y,z\"\n"

  - name: reads the same as Jackson
    services:
      reader: {type: CSVReader, properties: {CSV Parser: "jackson-csv"}}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,\"x, y\"\n"
    out:
      success: "a,b\n1,\"x, y\"\n"

  - name: reads the same as FastCSV
    services:
      reader: {type: CSVReader, properties: {CSV Parser: "fast-csv", CSV Format: "rfc-4180"}}
      writer: {type: CSVRecordSetWriter}
    in: "a,b\n1,\"x, y\"\n"
    out:
      success: "a,b\n1,\"x, y\"\n"

  - name: reads another character set
    services:
      reader: {type: CSVReader, properties: {Character Set: "ISO-8859-1"}}
      writer: {type: CSVRecordSetWriter}
    in: {base64: YSxiCjEsY2Fm6Qo=}
    out:
      success: "a,b\n1,café\n"

  - name: refuses a long separator
    services:
      reader: {type: CSVReader, properties: {Value Separator: "||"}}
      writer: {type: CSVRecordSetWriter}
    invalid: Value Separator
