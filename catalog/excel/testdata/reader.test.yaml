anchors:
  - &writer {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline, Date Format: "yyyy-MM-dd", Time Format: "HH:mm:ss", Timestamp Format: "yyyy-MM-dd HH:mm:ss"}}
  - &orders |-
    {"id":44700900123,"item":"nut & <bolt>","price":1.5,"paid":true,"day":"2027-01-31","at":"2027-03-14 02:30:15","clock":"08:15:00"}
    {"id":2,"item":"Grüße 日本","price":1999999.99,"paid":false,"day":"1999-12-31","at":"2027-01-01 23:59:59","clock":"23:59:01"}
    {"id":-3,"item":"00731","price":0.25,"paid":true,"day":"1904-01-02","at":"1969-07-20 20:17:40","clock":"00:00:01"}
  - &two '{"type": "record", "name": "row", "fields": [{"name": "a", "type": ["null", "string"]}, {"name": "b", "type": ["null", "string"]}]}'
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  writer: *writer

tests:
  - name: reads all sheets as openpyxl and XlsxWriter save them
    services: {reader: {type: ExcelReader}}
    in: [{file: orders.xlsx}, {file: orders-xlsxwriter.xlsx}, {file: orders-inline.xlsx}]
    out: {success: {content: *orders, count: 3, attributes: {record.count: "3"}}}

  - name: counts days from 1904
    services: {reader: {type: ExcelReader}}
    in: {file: orders-1904.xlsx}
    out: {success: *orders}

  - name: reads XLS
    services: {reader: {type: ExcelReader, properties: {Input File Type: XLS}}}
    in: [{file: orders.xls}, {file: orders-1904.xls}, {file: orders-read-only.xls}]
    out: {success: {content: *orders, count: 3}}

  - name: opens XLSX with a password
    services: {reader: {type: ExcelReader, properties: {Protection Type: PASSWORD, Password: sésame}}}
    in: [{file: locked-agile.xlsx}, {file: locked-standard.xlsx}]
    out: {success: {content: *orders, count: 2}}

  - name: opens XLS with a password
    services: {reader: {type: ExcelReader, properties: {Input File Type: XLS, Protection Type: PASSWORD, Password: sésame}}}
    in: [{file: locked-rc4.xls}, {file: locked-cryptoapi.xls}]
    out: {success: {content: *orders, count: 2}}

  - name: fails with a wrong password
    services: {reader: {type: ExcelReader, properties: {Protection Type: PASSWORD, Password: barley}}}
    in: {file: locked-agile.xlsx}
    out: {failure: {file: locked-agile.xlsx}}
    varies: [record.error.message]

  - name: needs the password that it is told to use
    services: {reader: {type: ExcelReader, properties: {Protection Type: PASSWORD}}}
    invalid: Password

  - name: numbers repeated and empty names
    services: {reader: {type: ExcelReader, properties: {Required Sheets: "${sheet}"}}}
    in: {file: cases.xlsx, attributes: {sheet: Repeats}}
    out: {success: '{"qty":1,"item":"nut","qty_1":2,"column_3":"x","2027":3}'}

  - name: fails for a sheet that is not there
    services: {reader: {type: ExcelReader, properties: {Required Sheets: "AB,West"}}}
    in: {file: cases.xlsx}
    out: {failure: {file: cases.xlsx}}
    varies: [record.error.message]

  - name: infers names too
    services: {reader: {type: ExcelReader, properties: {Schema Access Strategy: infer-schema, Required Sheets: AB}}}
    in: {file: cases.xlsx}
    out: {success: "{\"column_0\":\"a\",\"column_1\":\"b\"}\n{\"column_0\":\"a1\",\"column_1\":\"b1\"}"}

  - name: gives a schema's fields the columns in order
    services: {reader: {type: ExcelReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *two, Starting Row: "2", Required Sheets: BA}}}
    in: {file: cases.xlsx}
    out: {success: '{"a":"b2","b":"a2"}'}

  - name: reads the stored values of formulas
    services: {reader: {type: ExcelReader, properties: {Required Sheets: Formulas}}}
    in: {file: cases.xlsx}
    out: {success: '{"number":6.0,"text":"ab","truth":true,"day":"2027-01-31"}'}

  - name: infers from all rows
    services: {reader: {type: ExcelReader, properties: {Required Sheets: Late, Row Evaluation Strategy: ALL}}}
    in: {file: cases.xlsx}
    out: {success: {matches: '\{"n":0.0\}\n.*\{"n":7.9\}'}}

  - name: fails for a fraction after ten whole numbers
    differs: NiFi writes 7 for 7.9.
    services: {reader: {type: ExcelReader, properties: {Required Sheets: Late}}}
    in: {file: cases.xlsx}
    out: {failure: {attributes: {failure.reason: {matches: '.*cell A12.*Row Evaluation Strategy.*'}}}}

  - name: reads a number as text
    differs: NiFi writes 4.4700900123E10.
    services: {reader: {type: ExcelReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *two, Starting Row: "2", Required Sheets: North}}}
    in: {file: orders.xlsx}
    out: {success: "{\"a\":\"44700900123\",\"b\":\"nut & <bolt>\"}\n{\"a\":\"2\",\"b\":\"Grüße 日本\"}"}

  - name: finds a later sheet's columns by name
    differs: NiFi puts b2 under a.
    services: {reader: {type: ExcelReader, properties: {Required Sheets: "AB,BA"}}}
    in: {file: cases.xlsx}
    out: {success: "{\"a\":\"a1\",\"b\":\"b1\"}\n{\"a\":\"a2\",\"b\":\"b2\"}"}

  - name: starts below a title and skips an empty row
    differs: NiFi fails for the empty cell that has a style.
    services: {reader: {type: ExcelReader, properties: {Required Sheets: Titled, Starting Row: "3"}}}
    in: {file: cases.xlsx}
    out: {success: "{\"item\":\"nut\",\"qty\":1}\n{\"item\":\"bolt\",\"qty\":2}"}

  - name: fails for a title above the header
    varies: [record.error.message]
    services: {reader: {type: ExcelReader, properties: {Required Sheets: Titled}}}
    in: {file: cases.xlsx}
    out: {failure: {file: cases.xlsx}}
