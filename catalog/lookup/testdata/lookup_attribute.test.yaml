processor: LookupAttribute
properties: {Lookup Service: table, name: "${code}"}
services:
  table: {type: SimpleKeyValueLookupService, properties: {CH: Switzerland, "7": seven, blank: " "}}

tests:
  - name: sets what is found, and null for the rest
    in: [{attributes: {code: CH}}, {attributes: {code: ch}}, {attributes: {code: blank}}, {}]
    out:
      matched: [{attributes: {name: Switzerland}}, {attributes: {name: "null"}}, {attributes: {name: ""}}, {attributes: {name: "null"}}]

  - name: one match is enough, and a miss leaves the attribute alone
    properties: {Include Empty Values: "false", other: "${n}"}
    in: [{attributes: {code: XX, n: "7", name: kept}}, {attributes: {code: blank}}]
    out:
      matched: {attributes: {name: kept, other: seven}}
      unmatched: {attributes: {name: null, other: null}}

  - name: one property does not see another
    properties: {code: "7"}
    in: {attributes: {code: CH}}
    out:
      matched: {attributes: {code: seven, name: Switzerland}}

  - name: needs something to look up
    properties: {name: null}
    invalid: at least one property

  - name: a column of a CSV file
    services:
      table:
        type: SimpleCsvFileLookupService
        properties: {CSV File: $TEST_DIR/t.csv, Lookup Key Column: code, Lookup Value Column: name}
    files:
      t.csv: "name,code\r\nold,007\r\n\r\n\"Zürich, \"\"ZH\"\"\",007\r\nC:\\new,8\r\n"
    in: [{attributes: {code: "007"}}, {attributes: {code: "8"}}, {attributes: {code: "7"}}]
    out:
      matched: [{attributes: {name: 'Zürich, "ZH"'}}, {attributes: {name: 'C:\new'}}, {attributes: {name: "null"}}]

  - name: a CSV file in a custom format
    services:
      table:
        type: SimpleCsvFileLookupService
        properties:
          CSV File: $TEST_DIR/t.csv
          CSV Format: custom
          Value Separator: ;
          Comment Marker: "#"
          Character Set: ISO-8859-1
          Lookup Key Column: code
          Lookup Value Column: name
    files:
      t.csv: {base64: IyBub3RlCmNvZGU7bmFtZQogYSA7IFr8cmljaAo=}
    in: {attributes: {code: a}}
    out:
      matched: {attributes: {name: Zürich}}

  - name: a properties file
    properties: {name: null, a: plain, b: spaced, c: "colon key", d: long, e: twice, f: escapes, g: path, h: ref, i: "#no"}
    services:
      table: {type: PropertiesFileLookupService, properties: {Configuration File: $TEST_DIR/t.properties}}
    files:
      t.properties: |
        #no=comment
        ! another
        plain=a=b, c
          spaced   word and more
        colon\ key : x
        long = one, \
               two
        twice=1
        twice=2
        escapes=Z\u00fcrich\t\ud83d\ude00\\
        path=C:\data
        ref=${plain}
    in: {}
    out:
      matched:
        attributes: {a: "a=b, c", b: word and more, c: x, d: "one, two", e: "[1, 2]", f: "Zürich\t😀\\", g: 'C:\data', h: "${plain}", i: "null"}

  - name: a properties file in UTF-8
    differs: NiFi reads it as ISO-8859-1.
    services:
      table: {type: PropertiesFileLookupService, properties: {Configuration File: $TEST_DIR/t.properties}}
    files: {t.properties: "a=Zürich\n"}
    in: {attributes: {code: a}}
    out:
      matched: {attributes: {name: Zürich}}
