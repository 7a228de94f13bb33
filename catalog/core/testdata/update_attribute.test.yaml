processor: UpdateAttribute

tests:
  - name: passes a FlowFile with nothing to do
    in: {content: body, attributes: {a: "1"}}
    out:
      success: {content: body, attributes: {a: "1", UpdateAttribute.matchedRule: null}}

  - name: sets literals and expressions
    properties: {fixed: " é ", empty: "", size: "${fileSize}", filename: "${filename:substringBefore('.')}.json", missing: "${nothing}"}
    in: {content: body, attributes: {filename: a.csv}}
    out:
      success: {content: body, attributes: {fixed: " é ", empty: "", size: "4", filename: a.json, missing: ""}}

  - name: reads the attributes as they came
    properties: {a: "${b}", b: "${a}", c: "${a}${b}"}
    in: {attributes: {a: "1", b: "2"}}
    out:
      success: {attributes: {a: "2", b: "1", c: "12"}}

  - name: does not evaluate what an attribute holds
    properties: {copy: "${a}"}
    in: {attributes: {a: "${b}", b: "2"}}
    out:
      success: {attributes: {copy: "${b}"}}

  - name: does not set the uuid
    properties: {uuid: mine}
    in: x
    out:
      success: {attributes: {uuid: {matches: "[-0-9a-f]{36}"}}}

  - name: deletes by whole name
    properties: {Delete Attributes Expression: 'tmp\..*|b'}
    in: {attributes: {tmp.a: "1", tmp.b: "2", xtmp.a: "3", b: "4", bb: "5"}}
    out:
      success: {attributes: {tmp.a: null, tmp.b: null, xtmp.a: "3", b: null, bb: "5"}}

  - name: deletes what existed even if it is set, and keeps what is new
    properties: {Delete Attributes Expression: x.*, x.old: new, x.new: "${x.old}"}
    in: {attributes: {x.old: old}}
    out:
      success: {attributes: {x.old: null, x.new: old}}

  - name: keeps uuid, filename and path
    differs: NiFi deletes filename and path.
    properties: {Delete Attributes Expression: .*}
    in: {attributes: {a: "1", filename: f, path: p/}}
    out:
      success: {attributes: {a: null, filename: f, path: p/}}

  - name: leaves a filename that is both set and deleted
    differs: NiFi deletes it.
    properties: {Delete Attributes Expression: .*name, filename: new}
    in: {attributes: {filename: old}}
    out:
      success: {attributes: {filename: old}}

  - name: deletes by an expression
    properties: {Delete Attributes Expression: "${drop}"}
    in:
      - attributes: {drop: a, a: "1", b: "2"}
      - attributes: {drop: b|drop, a: "1", b: "2"}
      - attributes: {a: "1", b: "2"}
    out:
      success:
        - attributes: {a: null, b: "2"}
        - attributes: {a: "1", b: null, drop: null}
        - attributes: {a: "1", b: "2"}

  - name: keeps a FlowFile whose expression fails
    properties: {half: "${n:divide(0)}"}
    in: {attributes: {n: "1"}}
    queued: 1

  - name: refuses a bad regular expression
    properties: {Delete Attributes Expression: (}
    invalid: Delete Attributes Expression

  - name: refuses a bad expression
    properties: {a: "${b:nope()}"}
    invalid: nope

  - name: counts and sums with state
    properties:
      Store State: Store state locally
      Stateful Variables Initial Value: 0
      count: ${getStateValue('count'):plus(1)}
      sum: ${getStateValue('sum'):plus(${n})}
      before: ${getStateValue('count')}
      unknown: ${getStateValue('other'):isNull()}
    in: [{attributes: {n: "5"}}, {attributes: {n: "7"}}]
    out:
      success:
        - attributes: {count: "1", sum: "5", before: "0", unknown: "true"}
        - attributes: {count: "2", sum: "12", before: "1"}

  - name: starts state from an empty value
    properties:
      Store State: Store state locally
      Stateful Variables Initial Value: ""
      seen: ${getStateValue('seen')}${n}
    in: [{attributes: {n: a}}, {attributes: {n: b}}]
    out:
      success: [{attributes: {seen: a}}, {attributes: {seen: ab}}]

  - name: stores a value that is deleted from the FlowFile
    properties:
      Store State: Store state locally
      Stateful Variables Initial Value: none
      Delete Attributes Expression: n
      n: ${n}
      previous: ${getStateValue('n')}
    in: [{attributes: {n: a}}, {attributes: {n: b}}]
    out:
      success: [{attributes: {n: null, previous: none}}, {attributes: {n: null, previous: a}}]

  - name: has no state unless asked
    properties: {Stateful Variables Initial Value: 0, a: "<${getStateValue('a')}>"}
    in: x
    queued: 1

  - name: needs an initial value for state
    properties: {Store State: Store state locally}
    invalid: Stateful Variables Initial Value
