processor: EvaluateXPath
properties: {Destination: flowfile-attribute}
in: &document '<r xml:lang="en-GB" xmlns:p="u"><a k="1" p:k="9">Straße é</a><a k="2"><b>3</b><b>10</b><b>3</b></a><p:d>4</p:d><n> -1.50 </n><s>a,b,,c</s><big>12345678.9</big><e/></r>'
tests:
  - name: text functions
    properties:
      a: "upper-case(//a[1])"
      b: "lower-case('ÀB')"
      c: "upper-case(//none)"
      d: "ends-with(//s, ',c')"
      e: "string-join(//b)"
      f: "string-join(//b/(. * 2), ' ')"
      g: "normalize-space(//n)"
      h: "substring('12345', 1.5, 2.6)"
      i: "substring-before(//s, ',,') || substring-after(//s, ',,')"
      j: "translate(//s, 'a,', 'X')"
      k: "'it''s'"
      l: "//a[lang('en')]/@k"
    out:
      matched:
        attributes: {a: "STRASSE É", b: "àb", c: "", d: "true", e: "3103", f: "6 20 6", g: "-1.50", h: "234", i: "a,bc", j: "Xbc", k: "it's", l: "1"}
  - name: regular expressions
    properties:
      a: "matches(//a[1], '^stra', 'i')"
      b: "matches('é', '^\\w$') and not(matches('_', '\\w'))"
      c: "replace('beta', '[a-z-[aeiou]]', '.')"
      d: "replace(//s, '(\\w),(\\w)', '$2\\$$1$3')"
      e: "replace(//s, ',+', //b[2])"
      f: "replace('a.c', '.', '$', 'q')"
      g: "string-join(tokenize(//s, ','), '|')"
      h: "tokenize(//s, ',')[last()]"
      i: "count(tokenize(//e, ','))"
      j: "count(tokenize(' a  b '))"
      k: "count(//*[matches(name(), '^[ab]$')])"
    out:
      matched:
        attributes: {a: "true", b: "true", c: ".e.a", d: "b$a,,c", e: "a10b10c", f: "a$c", g: "a|b||c", h: "c", i: "0", j: "2", k: "5"}
  - name: numbers
    properties:
      a: "max(//b)"
      b: "min(//b/string())"
      c: "avg(//b)"
      d: "avg(//none)"
      e: "sum(//none)"
      f: "abs(//n)"
      g: "round(//n)"
      h: "floor(//n)"
      i: "ceiling(2.1)"
      j: "sum(//big)"
      k: "0.1 + 0.2"
      l: "count(//a) div 3"
      m: "//b[2] idiv 3"
      n: "-5 mod 2"
      o: "9223372036854775807 + 1"
      p: "number(//s)"
      q: "//b[1] div 0"
      r: "//none + 1"
    out:
      matched:
        attributes: {a: "10", b: "10", c: "5.333333333333333", d: "", e: "0", f: "1.5", g: "-1", h: "-2", i: "3", j: "1.23456789E7", k: "0.3", l: "0.666666666666666667", m: "3", n: "-1", o: "9223372036854775808", p: "NaN", q: "INF", r: ""}
  - name: sequences and steps
    properties:
      a: "exists(//e)"
      b: "empty(//e/node())"
      c: "string-join(distinct-values(//b), ' ')"
      d: "data(//@k)"
      e: "//b[2]/string()"
      f: "//none/string()"
      g: "string-join(/r/(s | n)/name(), ' ')"
      h: "(//none, 'default')[1]"
      i: "string-join(//@*:k, ' ')"
      j: "/r/*:d[1]"
      k: "//a[2]/@k/following::*[2]"
      l: "(//b)[position() gt 1][last()]/preceding-sibling::*[1]"
    out:
      matched:
        attributes: {a: "true", b: "true", c: "3 10", d: "1", e: "10", f: "", g: "n s", h: "default", i: "1 9 2", j: "4", k: "10", l: "10"}
  - name: conditions
    properties:
      a: "if (//none) then 'yes' else if (//e) then 'empty' else 'no'"
      b: "//a[@k eq '2']/b[2]"
      c: "//b[1] ne '3'"
      d: "number(//b[1]) lt 10"
      e: "//b[1] lt //b[2]"
      f: "//b[1] > //b[2]"
      g: "count(//b) ge 3 and count(//b) le 3"
      h: "//none eq 'a'"
      i: "//b = (7, 10)"
      j: "//b != 3"
      k: "//none = false()"
    out:
      matched:
        attributes: {a: "empty", b: "10", c: "false", d: "true", e: "false", f: "true", g: "true", h: "", i: "true", j: "true", k: "false"}
  - name: fails on several nodes where one is needed
    properties: {a: "upper-case(//b)"}
    out: {failure: *document}
  - name: a node beside eq is text
    properties: {a: "//b[1] eq 3"}
    out: {failure: *document}
  - name: fails on text that is no number
    properties: {a: "sum(//a)"}
    out: {failure: *document}
  - name: a number is no text
    differs: NiFi finds this before it has a document.
    properties: {a: "contains(count(//b), '3')"}
    out: {failure: *document}
  - name: fails on an exact division by zero
    properties: {a: "1 div count(//none)"}
    out: {failure: *document}
  - name: a condition chooses the node for the content
    properties: {Destination: flowfile-content, a: "if (//none) then //n else //e"}
    out: {matched: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<e xmlns:p=\"u\"/>\n"}
  - name: refuses what only Java's patterns have
    differs: NiFi fails each FlowFile.
    properties: {a: 'matches(//s, "\ba")'}
    invalid: XPath does not have
