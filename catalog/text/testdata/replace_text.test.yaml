processor: ReplaceText

anchors:
  - &three "a\r\nb\nc"

tests:
  - name: the defaults change nothing
    in: [*three, ""]
    out: {success: [*three, ""]}
  - name: prepends to lines
    properties: {Replacement Strategy: Prepend, Replacement Value: '${p}$1'}
    in: [{content: "a\r\n\nb\rc\n", attributes: {p: é}}, ""]
    out: {success: ["é$1a\r\né$1\né$1b\ré$1c\n", ""]}
  - name: appends to lines
    properties: {Replacement Strategy: Append, Replacement Value: "!"}
    in: *three
    out: {success: "a!\r\nb!\nc!"}
  - name: surrounds lines
    properties: {Replacement Strategy: Surround, Text to Prepend: "<", Text to Append: ">"}
    in: *three
    out: {success: "<a>\r\n<b>\n<c>"}
  - name: surrounds the whole, past the buffer size
    properties: {Replacement Strategy: Surround, Text to Prepend: "<", Text to Append: ">", Evaluation Mode: Entire text, Maximum Buffer Size: 1 B}
    in: [*three, ""]
    out: {success: ["<a\r\nb\nc>", "<>"]}
  - name: always replaces lines
    properties: {Replacement Strategy: Always Replace, Replacement Value: 'x\$1'}
    in: [*three, ""]
    out: {success: ["x\\$1\r\nx\\$1\nx\\$1", ""]}
  - name: always replaces the whole
    properties: {Replacement Strategy: Always Replace, Replacement Value: '${fileSize}', Evaluation Mode: Entire text}
    in: [*three, ""]
    out: {success: ["6", "0"]}
  - name: first line
    properties: {Replacement Strategy: Prepend, Replacement Value: ">", Line-by-Line Evaluation Mode: First-Line}
    in: [*three, x]
    out: {success: [">a\r\nb\nc", ">x"]}
  - name: last line
    properties: {Replacement Strategy: Prepend, Replacement Value: ">", Line-by-Line Evaluation Mode: Last-Line}
    in: [*three, "x\n"]
    out: {success: ["a\r\nb\n>c", ">x\n"]}
  - name: except the first line
    properties: {Replacement Strategy: Prepend, Replacement Value: ">", Line-by-Line Evaluation Mode: Except-First-Line}
    in: [*three, x]
    out: {success: ["a\r\n>b\n>c", x]}
  - name: except the last line
    properties: {Replacement Strategy: Prepend, Replacement Value: ">", Line-by-Line Evaluation Mode: Except-Last-Line}
    in: [*three, x]
    out: {success: [">a\r\n>b\nc", x]}
  - name: literal
    properties: {Replacement Strategy: Literal Replace, Search Value: '${s}', Replacement Value: '$1\'}
    in: {content: "a.a.\n.b", attributes: {s: .}}
    out: {success: "a$1\\a$1\\\n$1\\b"}
  - name: literal across lines
    properties: {Replacement Strategy: Literal Replace, Search Value: "a\nb", Replacement Value: "", Evaluation Mode: Entire text}
    in: "xa\nby"
    out: {success: xy}
  - name: groups
    properties: {Search Value: '(\w)=(\d)?', Replacement Value: '[$2$1|$0|$12]'}
    in: "a=1 b=\nnone"
    out: {success: "[1a|a=1|a2] [b|b=|b2]\nnone"}
  - name: a line is searched with its ending
    properties: {Search Value: '^#.*\R?', Replacement Value: ""}
    in: "#a\r\nb\n#c"
    out: {success: "b\n"}
  - name: the whole line
    properties: {Replacement Value: '<$1>'}
    in: "a\nb"
    out: {success: "<a\n><b>"}
  - name: empty matches
    properties: {Search Value: 'x*', Replacement Value: '-', Evaluation Mode: Entire text}
    in: [axé, ""]
    out: {success: [-a--é-, "-"]}
  - name: dot star always replaces
    properties: {Search Value: '.*', Replacement Value: '$0'}
    in: "a\nb"
    out: {success: "$0\n$0"}
  - name: empties content of any size
    properties: {Replacement Value: "", Evaluation Mode: Entire text, Maximum Buffer Size: 1 B}
    in: long
    out: {success: ""}
  - name: escapes
    properties: {Search Value: (a), Replacement Value: '\$1 \\ \n $1'}
    in: a
    out: {success: '$1 \ n a'}
  - name: a number that is no group
    properties: {Search Value: (a), Replacement Value: '$1 owes $8'}
    in: a
    out: {success: a owes $8}
  - name: a dollar sign before a letter makes all plain
    properties: {Search Value: (a), Replacement Value: '$1 \n $x'}
    in: a
    out: {success: '$1 \n $x'}
  - name: expressions see the groups
    properties: {Search Value: '(\w+)@(\w+)', Replacement Value: "${'$2':toUpper()}:$1:${who}"}
    in: {content: a@b c@d, attributes: {who: me}}
    out: {success: B:a:me D:c:me}
  - name: an attribute holds no group
    properties: {Search Value: (a), Replacement Value: '${price}$1'}
    in: {content: a, attributes: {price: $1.50}}
    out: {success: $1.50a}
  - name: an attribute keeps its backslashes
    differs: NiFi drops them
    properties: {Search Value: (a), Replacement Value: '${dir}$1'}
    in: {content: a, attributes: {dir: 'C:\temp\x'}}
    out: {success: 'C:\temp\xa'}
  - name: a dollar sign in an attribute leaves groups working
    differs: NiFi writes $1 for the group
    properties: {Search Value: (a), Replacement Value: '${v} $1'}
    in: {content: a, attributes: {v: $HOME}}
    out: {success: $HOME a}
  - name: an attribute in the pattern is plain text
    properties: {Search Value: '${s}(\d)', Replacement Value: '<$1>'}
    in: [{content: a.1 ax2, attributes: {s: a.}}, {content: a.1 ax2, attributes: {s: ax}}]
    out: {success: [<1> ax2, a.1 <2>]}
  - name: too large to search whole
    properties: {Search Value: a, Replacement Value: b, Evaluation Mode: Entire text, Maximum Buffer Size: 3 B}
    in: [aaa, aaaa]
    out: {success: bbb, failure: aaaa}
  - name: a line that is too long
    properties: {Search Value: a, Replacement Value: b, Maximum Buffer Size: 16 KB}
    in: [{content: a, repeat: 16000}, {content: a, repeat: 17000}]
    out: {success: {content: b, repeat: 16000}, failure: {content: a, repeat: 17000}}
  - name: substitutes variables
    properties: {Replacement Strategy: Substitute Variables}
    in:
      content: "${a} ${none} ${none:-d} ${a:-d} $${a} $$${a} ${deep} ${} ${x${a}} $${a\n${a"
      attributes: {a: '1\$', deep: "<${a}>"}
    out: {success: "1\\$ ${none} d 1\\$ ${a} $${a} <1\\$> ${} ${x${a}} $${a\n${a"}
  - name: Latin-1
    properties: {Search Value: é, Replacement Value: è, Character Set: ISO-8859-1}
    in: {base64: Y2Fm6Q==}
    out: {success: {base64: Y2Fm6A==}}
  - name: UTF-16
    properties: {Search Value: a, Replacement Value: é, Character Set: UTF-16}
    in: {base64: "//5hAAoA/f8="}
    out: {success: {base64: "/v8A6QAK//0="}}
  - name: invalid UTF-8 passes through
    differs: NiFi writes U+FFFD
    properties: {Search Value: c, Replacement Value: C}
    in: {base64: Y2Fm6Q==}
    out: {success: {base64: Q2Fm6Q==}}
  - name: invalid ASCII fails
    differs: NiFi writes a question mark
    properties: {Search Value: c, Replacement Value: C, Character Set: US-ASCII}
    in: {base64: Y2Fm6Q==}
    out: {failure: {base64: Y2Fm6Q==}}
  - name: a character that does not fit fails
    differs: NiFi writes a question mark
    properties: {Search Value: c, Replacement Value: €, Character Set: ISO-8859-1}
    in: c
    out: {failure: c}
  - name: removes a byte order mark
    properties: {Search Value: '[^\x00-\x7F]', Replacement Value: ""}
    in: "\uFEFFid"
    out: {success: id}
  - name: the text starts after a byte order mark
    differs: NiFi takes the mark for text
    properties: {Search Value: '^id', Replacement Value: key}
    in: "\uFEFFid"
    out: {success: "\uFEFFkey"}
  - name: prepends after a byte order mark
    differs: NiFi moves the mark into the text
    properties: {Replacement Strategy: Prepend, Replacement Value: "h\n", Evaluation Mode: Entire text}
    in: "\uFEFFa"
    out: {success: "\uFEFFh\na"}
  - name: a malformed pattern
    properties: {Search Value: '(a'}
    invalid: Search Value
  - name: nothing to search for
    properties: {Replacement Strategy: Literal Replace, Search Value: ""}
    invalid: Search Value
