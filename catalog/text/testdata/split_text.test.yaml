processor: SplitText
properties: {Line Split Count: 1}

tests:
  - name: one line each, with attributes
    in: {content: "one\ntwo\nthree\n", attributes: {filename: a.txt, kept: yes}}
    out:
      original: {content: "one\ntwo\nthree\n", attributes: {fragment.count: 3, segment.original.filename: null, fragment.index: null}}
      splits:
        - content: one
          attributes: {filename: a.txt, kept: yes, fragment.index: 1, fragment.count: 3, fragment.size: 3, text.line.count: 1, segment.original.filename: a.txt}
        - {content: two, attributes: {fragment.index: 2}}
        - {content: three, attributes: {fragment.index: 3, fragment.size: 5}}
  - name: every line ending, and none at the end
    in: "a\r\nb\rc\nédè"
    out: {original: {}, splits: [a, b, c, édè]}
  - name: keeps line endings and empty lines
    properties: {Remove Trailing Newlines: false}
    in: "a\r\n\nb\r"
    out: {original: {}, splits: ["a\r\n", {content: "\n", attributes: {text.line.count: 0}}, "b\r"]}
  - name: leaves out empty lines
    in: "\n\na\n\n\nb\n\n"
    out: {original: {attributes: {fragment.count: 2}}, splits: [a, {content: b, attributes: {fragment.index: 2}}]}
  - name: several lines each
    properties: {Line Split Count: 3}
    in: "a\n\nb\nc\n\n\n\n\n\nd"
    out:
      original: {}
      splits: [{content: "a\n\nb", attributes: {text.line.count: 2}}, {content: c, attributes: {text.line.count: 1}}, d]
  - name: empty content
    in: ""
    out: {original: {attributes: {fragment.count: 0}}}
  - name: empty content needs no header
    properties: {Header Line Count: 1}
    in: ""
    out: {original: {attributes: {fragment.count: 0}}}
  - name: splits a split
    in: {content: "a\nb", attributes: {filename: inner, segment.original.filename: outer, fragment.index: 7, fragment.count: 9}}
    out:
      original: {attributes: {segment.original.filename: outer, fragment.index: 7, fragment.count: 2}}
      splits: {count: 2, attributes: {segment.original.filename: inner, fragment.count: 2}}
  - name: repeats a header
    properties: {Header Line Count: 2, Line Split Count: 2}
    in: "h1\r\nh2\r\na\r\nb\r\nc\r\n"
    out:
      original: {}
      splits: [{content: "h1\r\nh2\r\na\r\nb", attributes: {text.line.count: 2, fragment.size: 12}}, "h1\r\nh2\r\nc"]
  - name: an empty line after a header gives the header
    properties: {Header Line Count: 1}
    in: "h\na\n\nb\n"
    out: {original: {}, splits: ["h\na", {content: h, attributes: {text.line.count: 0}}, "h\nb"]}
  - name: a header alone
    differs: NiFi leaves fragment.count off this split, so it can never be defragmented
    properties: {Header Line Count: 1}
    in: "h\n"
    out: {original: {}, splits: {content: h, attributes: {fragment.count: 1, text.line.count: 0}}}
  - name: too few lines for the header
    properties: {Header Line Count: 3}
    in: "a\nb\n"
    out: {failure: "a\nb\n"}
  - name: header by marker
    properties: {Header Line Marker Characters: "##", Line Split Count: 2}
    in: "##a\n##b\n#1\n2\n##3\n"
    out: {original: {}, splits: ["##a\n##b\n#1\n2", "##a\n##b\n##3"]}
  - name: no line has the marker
    properties: {Header Line Marker Characters: "#", Line Split Count: 2}
    differs: NiFi forgets the first line, and so cuts the rest in the wrong places
    in: "first\nb\nc\n"
    out: {original: {}, splits: ["first\nb", c]}
  - name: one line each after a marker
    differs: NiFi puts two lines in the first split
    properties: {Header Line Marker Characters: "#"}
    in: "#h\na\nb\n"
    out: {original: {}, splits: ["#h\na", "#h\nb"]}
  - name: a marker after a byte order mark
    differs: NiFi does not see the header
    properties: {Header Line Marker Characters: "#", Line Split Count: 2}
    in: "\uFEFF#h\na\nb\nc"
    out: {original: {}, splits: ["\uFEFF#h\na\nb", "\uFEFF#h\nc"]}
  - name: by size
    properties: {Line Split Count: 0, Maximum Fragment Size: 6 B, Remove Trailing Newlines: false}
    in: "a\nb\nc\nd\nmuch too long\ne\nf"
    out: {original: {}, splits: ["a\nb\nc\n", "d\n", "much too long\n", "e\nf"]}
  - name: the header counts towards the size
    properties: {Line Split Count: 5, Maximum Fragment Size: 7 B, Header Line Count: 1}
    in: "hh\na\nb\nc\nd\n"
    out: {original: {}, splits: ["hh\na\nb", "hh\nc\nd"]}
  - name: a header larger than the size
    properties: {Maximum Fragment Size: 3 B, Header Line Count: 1}
    in: "head\na\n"
    out: {failure: {}}
  - name: mixed line endings cost no data
    differs: NiFi trims by the length of another line's ending, and loses the last letter
    properties: {Line Split Count: 2}
    in: "abc\n\r\n"
    out: {original: {}, splits: abc}
  - name: refuses UTF-16
    differs: NiFi cuts characters in half
    in: {base64: "//5hAAoAYgA="}
    out: {failure: {}}
  - name: needs a count or a size
    properties: {Line Split Count: 0}
    invalid: Maximum Fragment Size
