processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: record.error.message
services:
  reader: {type: XMLReader}
  writer: {type: JsonRecordSetWriter}

tests:
  - name: infers one record
    in: "<?xml version=\"1.0\"?>\n<p id=\"1\">\n  <name>Ann</name>\n  <tall>true</tall>\n  <kg> 61.5 </kg>\n  <none/>\n</p>\n"
    out:
      success:
        content: '[{"id":1,"name":"Ann","tall":true,"kg":61.5,"none":null}]'
        attributes: {record.count: "1"}

  - name: infers a list with nested records and arrays
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: 'true'}}
    in: '<all n="2"><p><tag>a</tag><at><city>Oslo</city></at><tag>b</tag></p><q><at zip="7"/></q></all>'
    out:
      success: '[{"tag":["a","b"],"at":{"city":"Oslo","zip":null}},{"tag":null,"at":{"city":null,"zip":7}}]'

  - name: tells the schema that it inferred
    services:
      writer: {type: JsonRecordSetWriter, properties: {Schema Write Strategy: 'full-schema-attribute'}}
    in: '<p><n>1</n><t>a</t><t>b</t></p>'
    out:
      success: '[{"n":1,"t":["a","b"]}]'

  - name: reads a list of none
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: 'true'}}
    in: '<all/>'
    out:
      success: '[]'

  - name: asks an attribute whether it is a list
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: '${xml.stream.is.array}'}}
    in: {content: '<all><p><n>1</n></p></all>', attributes: {xml.stream.is.array: "TRUE"}}
    out:
      success: '[{"n":1}]'

  - name: fails without that attribute
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: '${xml.stream.is.array}'}}
    in: '<all><p><n>1</n></p></all>'
    out:
      failure: '<all><p><n>1</n></p></all>'

  - name: prefixes attributes and names the content
    services:
      reader: {type: XMLReader, properties: {Attribute Prefix: '${mark}', Field Name for Content: 'text'}}
    in: {content: '<p id="1"><w unit="kg">5</w><note>a <b>c</b>d</note></p>', attributes: {mark: _}}
    out:
      success: '[{"_id":1,"w":{"_unit":"kg","text":5},"note":{"b":"c","text":"a d"}}]'

  - name: ignores attributes
    services:
      reader: {type: XMLReader, properties: {Parse XML Attributes: 'false'}}
    in: '<p id="1"><w unit="kg">5</w></p>'
    out:
      success: '[{"w":5}]'

  - name: drops namespace prefixes
    in: '<a:p xmlns:a="urn:a" xmlns="urn:b" a:id="1"><a:n>x</a:n><m xml:lang="no"/></a:p>'
    out:
      success: '[{"id":1,"n":"x","m":{"lang":"no"}}]'

  - name: joins text, references and CDATA
    in: "<!DOCTYPE p><p><a>x&lt;<!-- c -->&#233;<![CDATA[<y>]]></a><b>\n  <![CDATA[z]]>\n</b><c> s </c><d> </d></p>"
    out:
      success: '[{"a":"x<é<y>","b":"z","c":" s ","d":null}]'

  - name: leaves empty elements out of an array
    in: '<p><n>1</n><n/><n>3</n></p>'
    out:
      success: '[{"n":[1,3]}]'

  - name: infers a choice
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: 'true'}}
    in: '<all><p><v>1</v></p><p><v>x</v></p></all>'
    out:
      success: '[{"v":1},{"v":"x"}]'

  - name: infers dates
    services:
      reader: {type: XMLReader, properties: {Date Format: 'dd.MM.yyyy'}}
      writer: {type: JsonRecordSetWriter, properties: {Date Format: 'yyyy-MM-dd'}}
    in: '<p><d>31.01.2027</d></p>'
    out:
      success: '[{"d":"2027-01-31"}]'

  - name: reads the declared encoding
    in: {base64: PD94bWwgdmVyc2lvbj0iMS4wIiBlbmNvZGluZz0iSVNPLTg4NTktMSI/PjxwPjxuPuk8L24+PC9wPg==}
    out:
      success: '[{"n":"é"}]'

  - name: takes what a schema names
    services:
      reader: {type: XMLReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"r","fields":[{"name":"id","type":["null","string"]},{"name":"n","type":["null",{"type":"array","items":"long"}]},{"name":"m","type":["null",{"type":"map","values":"int"}]},{"name":"name","type":["null","string"]}]}'}}
    in: '<p id="1" x="2"><n>5</n><m><a>1</a></m><y><id>3</id></y><name by="me">Ann Lee</name></p>'
    out:
      success: '[{"id":"1","n":[5],"m":{"a":1},"name":"Ann Lee"}]'

  - name: fails on XML that is not well-formed
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: 'true'}}
    in: '<all><p><n>1</n></p><p><n>2</p></all>'
    out:
      failure: '<all><p><n>1</n></p><p><n>2</p></all>'

  - name: fails on no content
    in: ''
    out:
      failure: ''

  - name: loads no external entity
    in: '<!DOCTYPE p [<!ENTITY e SYSTEM "part.txt">]><p><n>&e;</n></p>'
    out:
      failure: '<!DOCTYPE p [<!ENTITY e SYSTEM "part.txt">]><p><n>&e;</n></p>'

  - name: keeps the digits of a value
    differs: NiFi infers an int and a float.
    in: '<p><zip>00731</zip><amount>19999999.99</amount></p>'
    out:
      success: '[{"zip":"00731","amount":19999999.99}]'

  - name: keeps an element that only some records repeat
    differs: NiFi keeps only the last.
    services:
      reader: {type: XMLReader, properties: {Expect Records as Array: 'true'}}
    in: '<all><p><t>a</t></p><p><t>b</t><t>c</t></p></all>'
    out:
      success: '[{"t":"a"},{"t":["b","c"]}]'

  - name: refuses elements where the schema has a string
    differs: NiFi drops them.
    services:
      reader:
        type: XMLReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"p","fields":[{"name":"home","type":["null","string"]}]}'
    in: '<p><home><city>Oslo</city></home></p>'
    out:
      failure: {attributes: {record.error.message: {matches: '.*"home".*holds other elements.*'}}}

  - name: keeps the space between two references
    differs: NiFi drops it.
    in: '<p><n>&lt; &gt;</n></p>'
    out:
      success: '[{"n":"< >"}]'

  - name: uses an entity that the document declares
    differs: NiFi fails.
    in: '<!DOCTYPE p [<!ENTITY co "Acme">]><p><n>&co;</n></p>'
    out:
      success: '[{"n":"Acme"}]'

  - name: fails rather than lose the text beside an attribute
    differs: NiFi drops the text.
    in: '<p><w unit="kg">5</w></p>'
    out:
      failure: '<p><w unit="kg">5</w></p>'

  - name: fails rather than lose a repeated element
    differs: NiFi keeps the last.
    services:
      reader: {type: XMLReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":["null","int"]}]}'}}
    in: '<p><n>1</n><n>2</n></p>'
    out:
      failure: '<p><n>1</n><n>2</n></p>'

  - name: fails on a list where one record is expected
    differs: NiFi gives a record of nulls.
    services:
      reader: {type: XMLReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":["null","int"]}]}'}}
    in: '<all><p><n>1</n></p></all>'
    out:
      failure: '<all><p><n>1</n></p></all>'

  - name: finds an attribute that the schema names without the prefix
    differs: NiFi gives null.
    services:
      reader: {type: XMLReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"r","fields":[{"name":"id","type":["null","int"]}]}', Attribute Prefix: '_'}}
    in: '<p id="1"/>'
    out:
      success: '[{"id":1}]'
