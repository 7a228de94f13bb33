processor: AttributesToCSV
properties: {Include Core Attributes: false}

tests:
  - name: writes the listed attributes, quoted where they must be
    properties: {Attribute List: 'b, a,"x,y",missing,a,c,d', Include Schema: true}
    in: {content: kept, attributes: {a: "1,2", b: 'say "hi"', "x,y": " z", c: "l1\nl2", d: '#\', other: no}}
    out:
      success:
        content: kept
        attributes: {CSVData: "\"say \"\"hi\"\"\",\"1,2\", z,,\"l1\nl2\",#\\", CSVSchema: 'b,a,"x,y",missing,c,d'}
  - name: writes the content, with a header
    properties: {Attribute List: "${columns}", Destination: flowfile-content, Include Schema: true, Null Value: true}
    in: {content: gone, attributes: {columns: "a,empty,missing,filename", a: 1, empty: "", filename: f}}
    out: {success: {content: "a,empty,missing,filename\n1,null,null,f", attributes: {mime.type: text/csv, CSVData: null}}}
  - name: adds the core attributes last
    properties: {Attribute List: "a,uuid", Include Core Attributes: true, Include Schema: true}
    varies: [CSVData]
    in: {attributes: {a: 1, filename: f, path: p/, mime.type: a/b}}
    out: {success: {attributes: {CSVSchema: "a,uuid,path,filename,mime.type", CSVData: {matches: "1,[0-9a-f-]{36},p/,f,a/b"}}}}
  - name: adds what the pattern matches
    properties: {Attribute List: z, Attributes Regular Expression: "f.*"}
    in: {attributes: {z: 1, foo: 2, afoo: 3}}
    out: {success: {attributes: {CSVData: "1,2", CSVSchema: null}}}
  - name: writes all attributes in order of name
    differs: The order is that of a hash table.
    properties: {Include Schema: true}
    in: {attributes: {name: 3, city: 2, amount: 1, zone: 4}}
    out: {success: {attributes: {CSVData: "1,2,3,4", CSVSchema: "amount,city,name,zone"}}}
  - name: fails for a broken pattern
    differs: Rolls back for ever.
    properties: {Attributes Regular Expression: "${p}"}
    in: {content: kept, attributes: {p: "("}}
    out: {failure: kept}
