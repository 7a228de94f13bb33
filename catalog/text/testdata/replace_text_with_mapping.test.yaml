processor: ReplaceTextWithMapping
properties: {Mapping File: $TEST_DIR/map.txt}
files:
  map.txt: "DE\tGermany\r\n\r\n  GB  United Kingdom \r\nXX\r\nref <$1>$9 $x\r\n"

tests:
  - name: replaces the words that it knows
    in: ["DE and GB,\nXX GB $1", nothing, ""]
    out: {success: ["Germany and GB,\n United Kingdom $1", nothing, ""]}
  - name: replaces one group, and fills in references
    properties: {Regular Expression: '(\d)=(\w+);', Matching Group: 2}
    in: "1=DE; 2=FR; 3=ref;"
    out: {success: "1=Germany; 2=FR; 3=<3>$9 $x;"}
  - name: takes the mapping itself
    properties: {Mapping File: "a one\nb two"}
    in: a b c
    out: {success: one two c}
  - name: takes what an expression gives as plain text
    properties: {Regular Expression: '(\w+)${end}', Matching Group: 1}
    in: {content: "DE. GB!", attributes: {end: .}}
    out: {success: "Germany. GB!"}
  - name: another character set
    properties: {Character Set: ISO-8859-1}
    in: {base64: 6SBERQ==}
    out: {success: {base64: 6SBHZXJtYW55}}
  - name: too large
    properties: {Maximum Buffer Size: 2 B}
    in: [DE, DE DE]
    out: {success: Germany, failure: DE DE}
  - name: keeps backslashes
    differs: Drops them, from the content and from values.
    properties: {Mapping File: "home C:\\Users\nprice \\$1\\\\"}
    in: 'a\b home price'
    out: {success: 'a\b C:\Users $1\'}
  - name: sees past byte order marks
    differs: The mark is part of the first word.
    files: {map.txt: "\ufeffa b\nc d\n"}
    in: "\ufeffc a"
    out: {success: "\ufeffd b"}
  - name: keys may have commas and no-break spaces
    files: {map.txt: "1,000 thousand\n2,5\u00a0kg heavy\n"}
    in: "1,000 1 2,5\u00a0kg 2,5"
    out: {success: "thousand 1 heavy 2,5"}
  - name: keys may be entities
    files: {map.txt: "&lt; <\n&shy;\n"}
    in: "&lt; a &shy; &shy"
    out: {success: "< a  &shy"}
  - name: removes keys that have commas
    files: {map.txt: "a,b\nc,d\n"}
    in: x a,b y
    out: {success: x  y}
  - name: an empty mapping replaces nothing
    files: {map.txt: ""}
    in: DE
    out: {success: DE}
  - name: fails what a comma-separated mapping was meant to replace
    differs: Replaces nothing, and says nothing.
    files: {map.txt: "\"DE\",\"Germany\"\r\nGB,United Kingdom\r\n"}
    in: [to DE, GB, FR]
    out:
      failure: [{content: to DE, attributes: {failure.reason: {matches: ".*a comma is part of the key.*"}}}, GB]
      success: FR
  - name: fails what a semicolon-separated mapping was meant to replace
    differs: Replaces nothing, and says nothing.
    properties: {Mapping File: "a;1,5\nb;2,5"}
    in: b
    out: {failure: {content: b, attributes: {failure.reason: {matches: ".*a semicolon.*"}}}}
  - name: fails what a line with a no-break space was meant to replace
    differs: Leaves it, and says nothing.
    files: {map.txt: "FR France\nDE\u00a0Germany\nGB\u00a0 United Kingdom\n"}
    in: [FR DE, GB, FR]
    out:
      failure: [{content: FR DE, attributes: {failure.reason: {matches: ".*no-break.*"}}}, GB]
      success: France
  - name: refuses a mistyped path
    differs: Takes it for a mapping with one key.
    properties: {Mapping File: conf/absent.txt}
    invalid: absent.txt
  - name: refuses a group that is not there
    properties: {Matching Group: 1}
    invalid: no group 1
