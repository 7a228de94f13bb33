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
  - name: refuses a mistyped path
    differs: Takes it for a mapping with one key.
    properties: {Mapping File: conf/absent.txt}
    invalid: absent.txt
  - name: refuses a group that is not there
    properties: {Matching Group: 1}
    invalid: no group 1
