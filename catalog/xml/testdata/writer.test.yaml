processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: record.error.message
services:
  reader: {type: JsonTreeReader}

tests:
  - name: writes a list
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r'}}
    in: '[{"a":1,"b":"<x> & \"é\" ''y''\n"},{"a":2.5,"b":""}]'
    out:
      success:
        content: "<?xml version=\"1.0\" ?><all><r><a>1.0</a><b>&lt;x&gt; &amp; \"é\" 'y'\n</b></r><r><a>2.5</a><b></b></r></all>"
        attributes: {mime.type: application/xml, record.count: "2"}

  - name: writes a list of none
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r'}}
    in: '[]'
    out:
      success: '<?xml version="1.0" ?><all></all>'

  - name: indents
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Pretty Print XML: 'true'}}
    in: '[{"a":1,"b":null,"c":{"d":[1,2]}}]'
    out:
      success: "<?xml version=\"1.0\" ?>\n<all>\n  <r>\n    <a>1</a>\n    <b></b>\n    <c>\n      <d>1</d>\n      <d>2</d>\n    </c>\n  </r>\n</all>\n"

  - name: indents without a declaration
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Pretty Print XML: 'true'}}
    in: '[{"a":1}]'
    out:
      success: "<all>\n  <r>\n    <a>1</a>\n  </r>\n</all>\n"

  - name: writes every null
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true'}}
    in: '[{"a":1,"b":null,"c":{"d":null}},{"a":2}]'
    out:
      success: '<all><r><a>1</a><b></b><c><d></d></c></r><r><a>2</a><b></b><c></c></r></all>'

  - name: suppresses nulls
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Suppress Null Values: 'always-suppress'}}
    in: '[{"a":1,"b":null,"c":{"d":null}},{"a":2}]'
    out:
      success: '<all><r><a>1</a></r><r><a>2</a></r></all>'

  - name: suppresses what is missing
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Suppress Null Values: 'suppress-missing'}}
    in: '[{"a":1,"b":null,"c":{"d":null}},{"a":2}]'
    out:
      success: '<all><r><a>1</a><b></b><c><d></d></c></r><r><a>2</a></r></all>'

  - name: repeats the element of an array
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true'}}
    in: '[{"t":[1,2],"u":[{"v":"x"}]},{"t":[],"u":[{"v":"y"}]}]'
    out:
      success: '<all><r><t>1</t><t>2</t><u><v>x</v></u></r><r><u><v>y</v></u></r></all>'

  - name: wraps an array in the tag
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Wrap Elements of Arrays: 'use-property-as-wrapper', Array Tag Name: 'e'}}
    in: '[{"t":[1,2],"u":[{"v":"x"}]},{"t":[],"u":[{"v":"y"}]}]'
    out:
      success: '<all><r><e><t>1</t><t>2</t></e><e><u><v>x</v></u></e></r><r><e></e><e><u><v>y</v></u></e></r></all>'

  - name: names the elements of an array by the tag
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Wrap Elements of Arrays: 'use-property-for-elements', Array Tag Name: 'e'}}
    in: '[{"t":[1,2],"u":[{"v":"x"}]},{"t":[],"u":[{"v":"y"}]}]'
    out:
      success: '<all><r><t><e>1</e><e>2</e></t><u><e><v>x</v></e></u></r><r><t></t><u><e><v>y</v></e></u></r></all>'

  - name: names one record after its schema, and writes maps, bytes, dates and decimals
    services:
      reader: {type: JsonTreeReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"p","fields":[{"name":"m","type":{"type":"map","values":"int"}},{"name":"b","type":"bytes"},{"name":"d","type":{"type":"int","logicalType":"date"}},{"name":"n","type":{"type":"bytes","logicalType":"decimal","precision":20,"scale":2}}]}', Date Format: 'yyyy-MM-dd'}}
      writer: {type: XMLRecordSetWriter, properties: {Date Format: 'dd.MM.yyyy'}}
    in: '{"m":{"k":1},"b":[1,-2],"d":"2027-01-31","n":"123456789012345678.91"}'
    out:
      success: '<?xml version="1.0" ?><p><m><k>1</k></m><b>1</b><b>-2</b><d>31.01.2027</d><n>123456789012345678.91</n></p>'

  - name: writes nothing for no records and no root
    differs: NiFi writes a declaration alone.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Record Tag: 'r'}}
    in: '[]'
    out:
      success: ''

  - name: fails on a second record without a root
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Record Tag: 'r'}}
    in: '[{"a":1},{"a":2}]'
    out:
      failure: '[{"a":1},{"a":2}]'

  - name: fails if the record has no name
    services:
      writer: {type: XMLRecordSetWriter}
    in: '{"a":1}'
    out:
      failure: '{"a":1}'

  - name: fails if an inferred schema is all that could name the record
    services:
      reader: {type: XMLReader}
      writer: {type: XMLRecordSetWriter}
    in: '<p><a>1</a></p>'
    out:
      failure: '<p><a>1</a></p>'

  - name: refers to what the character set lacks
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Character Set: 'US-ASCII'}}
    in: '{"a":"€"}'
    out:
      success: '<all><r><a>&#x20ac;</a></r></all>'

  - name: declares the character set
    differs: NiFi names no encoding, so that parsers take it for UTF-8.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Character Set: 'ISO-8859-1'}}
    in: '{"a":"é"}'
    out:
      success: {base64: PD94bWwgdmVyc2lvbj0iMS4wIiBlbmNvZGluZz0iSVNPLTg4NTktMSI/PjxhbGw+PHI+PGE+6TwvYT48L3I+PC9hbGw+}

  - name: keeps a carriage return
    differs: NiFi writes it as it is, and parsers drop it.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true'}}
    in: '{"a":"x\r\ny"}'
    out:
      success: "<all><r><a>x&#xd;\ny</a></r></all>"

  - name: keeps a record that has only nulls
    differs: NiFi counts it and leaves it out.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Omit XML Declaration: 'true', Suppress Null Values: 'always-suppress'}}
    in: '[{"a":1},{"a":null}]'
    out:
      success: '<all><r><a>1</a></r><r></r></all>'

  - name: fails on a name that XML does not allow
    differs: NiFi writes ill-formed XML.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r'}}
    in: '{"unit price":1}'
    out:
      failure: '{"unit price":1}'

  - name: fails on a control character
    differs: NiFi writes ill-formed XML.
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r'}}
    in: '{"a":"\u0001"}'
    out:
      failure: '{"a":"\u0001"}'

  - name: needs a tag to wrap arrays in
    services:
      writer: {type: XMLRecordSetWriter, properties: {Name of Root Tag: 'all', Name of Record Tag: 'r', Wrap Elements of Arrays: 'use-property-as-wrapper'}}
    invalid: Array Tag Name
