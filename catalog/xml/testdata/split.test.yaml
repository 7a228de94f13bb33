processor: SplitXml
varies: [fragment.identifier]
tests:
  - name: splits the children of the root
    in: {content: "\uFEFF<r xmlns='d' xmlns:p='u'>x<a k='\"'>'é<![CDATA[<]]><!--c--></a>\r\n<p:b/></r>", attributes: {filename: r.xml}}
    out:
      split:
        - content: <?xml version="1.0" encoding="UTF-8"?><a k="&quot;" xmlns="d" xmlns:p="u">&apos;é&lt;</a>
          attributes: {fragment.index: "0", fragment.count: "2", segment.original.filename: r.xml}
        - <?xml version="1.0" encoding="UTF-8"?><p:b xmlns="d" xmlns:p="u"></p:b>
      original: {attributes: {fragment.count: "2"}}
  - name: splits deeper, or not at all
    properties: {Split Depth: "2"}
    in: ["<r><a><b>1</b></a><a/></r>", "<r/>", "<r><a><b/></a>", ""]
    out:
      split: <?xml version="1.0" encoding="UTF-8"?><b>1</b>
      original: [{}, {attributes: {fragment.count: "0"}}]
      failure: ["<r><a><b/></a>", ""]
  - name: keeps inner namespaces and line breaks in attributes
    differs: NiFi drops the declaration, and writes the line break bare.
    in: <r><a k="&#10;"><p:b xmlns:p="u"/></a></r>
    out:
      split: <?xml version="1.0" encoding="UTF-8"?><a k="&#10;"><p:b xmlns:p="u"></p:b></a>
      original: {}
