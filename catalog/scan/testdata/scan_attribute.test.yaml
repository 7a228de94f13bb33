processor: ScanAttribute
properties: {Dictionary File: $TEST_DIR/terms.txt}
files:
  terms.txt: "apple\r\n\r\npear\nid=7"

tests:
  - name: any attribute, as a whole
    in:
      - {content: "1", attributes: {a: x, b: pear}}
      - {content: "2", attributes: {a: apples, b: Pear, c: ""}}
    out: {matched: "1", unmatched: "2"}
  - name: all of some attributes
    properties: {Match Criteria: All Must Match, Attribute Pattern: fruit.*}
    in:
      - {content: "1", attributes: {fruit1: apple, fruit2: pear, other: x}}
      - {content: "2", attributes: {fruit1: apple, fruit2: x}}
      - "3"
    out: {matched: ["1", "3"], unmatched: "2"}
  - name: takes a part of some lines
    properties: {Dictionary Filter Pattern: "id=(.*)"}
    in: [{content: "1", attributes: {a: 7}}, {content: "2", attributes: {a: apple}}]
    out: {matched: "1", unmatched: "2"}
  - name: takes some lines
    properties: {Dictionary Filter Pattern: "p.*"}
    in: [{content: "1", attributes: {a: pear}}, {content: "2", attributes: {a: apple}}]
    out: {matched: "1", unmatched: "2"}
  - name: finds the term after a byte order mark
    differs: The mark is part of the term.
    files: {terms.txt: "\ufeffapple\n"}
    in: {content: "1", attributes: {a: apple}}
    out: {matched: "1"}
  - name: finds a term that was typed with a space after it
    differs: Needs the space in the value too.
    files: {terms.txt: "apple \n"}
    in: [{content: "1", attributes: {a: apple}}, {content: "2", attributes: {a: "apple "}}]
    out: {matched: ["1", "2"]}
  - name: a comma is part of a term
    files: {terms.txt: "Doe, Jane\n"}
    in: [{content: "1", attributes: {a: "Doe, Jane"}}, {content: "2", attributes: {a: Doe}}]
    out: {matched: "1", unmatched: "2"}
  - name: an empty dictionary matches nothing
    files: {terms.txt: ""}
    in: {content: "1", attributes: {a: apple}}
    out: {unmatched: "1"}
  - name: refuses two groups
    properties: {Dictionary Filter Pattern: "(a)(b)"}
    invalid: one capturing group
  - name: refuses a missing file
    properties: {Dictionary File: $TEST_DIR/absent}
    invalid: does not exist
