processor: UpdateAttribute
properties: {size: small, always: set}

tests:
  - name: applies every matching rule to the original
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
        <rules>
          <actions><attribute>size</attribute><id>big-a0</id><value>big</value></actions>
          <actions><attribute>was</attribute><id>big-a1</id><value>${size}</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big-c0</id></conditions>
          <id>big</id>
          <name>big</name>
        </rules>
        <rules>
          <actions><attribute>size</attribute><id>big and odd-a0</id><value>odd</value></actions>
          <actions><attribute>note</attribute><id>big and odd-a1</id><value>&lt;${n}&gt; &amp; é</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big and odd-c0</id></conditions>
          <conditions><expression>${n:mod(2):equals(1)}</expression><id>big and odd-c1</id></conditions>
          <id>big and odd</id>
          <name>big and odd</name>
        </rules>
      </criteria>
    in: [{attributes: {n: "1"}}, {attributes: {n: "12", size: given}}, {attributes: {n: "13"}}]
    out:
      success:
        - attributes: {size: small, always: set, UpdateAttribute.matchedRule: null}
        - attributes: {size: big, was: given, always: set, UpdateAttribute.matchedRule: big}
        - attributes: {size: odd, was: "", note: <13> & é, UpdateAttribute.matchedRule: big and odd}

  - name: clones for each further rule by default
    annotationData: |
      <criteria>
        <rules>
          <actions><attribute>size</attribute><id>big-a0</id><value>big</value></actions>
          <actions><attribute>was</attribute><id>big-a1</id><value>${size}</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big-c0</id></conditions>
          <id>big</id>
          <name>big</name>
        </rules>
        <rules>
          <actions><attribute>size</attribute><id>big and odd-a0</id><value>odd</value></actions>
          <actions><attribute>note</attribute><id>big and odd-a1</id><value>&lt;${n}&gt; &amp; é</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big and odd-c0</id></conditions>
          <conditions><expression>${n:mod(2):equals(1)}</expression><id>big and odd-c1</id></conditions>
          <id>big and odd</id>
          <name>big and odd</name>
        </rules>
      </criteria>
    ordered: false
    in: {content: body, attributes: {n: "13", filename: f}}
    out:
      success:
        - {content: body, attributes: {size: big, note: null, always: set, filename: f, UpdateAttribute.matchedRule: big}}
        - {content: body, attributes: {size: odd, was: null, always: set, filename: f, UpdateAttribute.matchedRule: big and odd}}

  - name: does not evaluate what a rule overrides
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_CLONE</flowFilePolicy>
        <rules>
          <actions><attribute>share</attribute><id>zero-a0</id><value>none</value></actions>
          <conditions><expression>${n:equals(0)}</expression><id>zero-c0</id></conditions>
          <id>zero</id>
          <name>zero</name>
        </rules>
      </criteria>
    properties: {share: "${literal(10):divide(${n})}"}
    in: [{attributes: {n: "0"}}, {attributes: {n: "2"}}]
    out:
      success: [{attributes: {share: none}}, {attributes: {share: "5"}}]

  - name: deletes by a rule
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
        <rules>
          <actions><attribute>Delete Attributes Expression</attribute><id>drop-a0</id><value>b</value></actions>
          <conditions><expression>${drop:equals('b')}</expression><id>drop-c0</id></conditions>
          <id>drop</id>
          <name>drop</name>
        </rules>
      </criteria>
    properties: {Delete Attributes Expression: a}
    in: [{attributes: {a: "1", b: "2"}}, {attributes: {a: "1", b: "2", drop: b}}]
    out:
      success: [{attributes: {a: null, b: "2"}}, {attributes: {a: "1", b: null}}]

  - name: keeps a maximum in state
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
        <rules>
          <actions><attribute>max</attribute><id>record-a0</id><value>${n}</value></actions>
          <conditions><expression>${n:gt(${getStateValue('max')})}</expression><id>record-c0</id></conditions>
          <id>record</id>
          <name>record</name>
        </rules>
      </criteria>
    properties: {Store State: Store state locally, Stateful Variables Initial Value: 0, best: "${getStateValue('max')}"}
    in: [{attributes: {n: "5"}}, {attributes: {n: "3"}}, {attributes: {n: "8"}}]
    out:
      success:
        - attributes: {max: "5", best: "0"}
        - attributes: {max: null, best: "5"}
        - attributes: {max: "8", best: "5"}

  - name: gives clones the same state
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_CLONE</flowFilePolicy>
        <rules>
          <actions><attribute>size</attribute><id>big-a0</id><value>big</value></actions>
          <actions><attribute>was</attribute><id>big-a1</id><value>${size}</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big-c0</id></conditions>
          <id>big</id>
          <name>big</name>
        </rules>
        <rules>
          <actions><attribute>size</attribute><id>big and odd-a0</id><value>odd</value></actions>
          <actions><attribute>note</attribute><id>big and odd-a1</id><value>&lt;${n}&gt; &amp; é</value></actions>
          <conditions><expression>${n:gt(10)}</expression><id>big and odd-c0</id></conditions>
          <conditions><expression>${n:mod(2):equals(1)}</expression><id>big and odd-c1</id></conditions>
          <id>big and odd</id>
          <name>big and odd</name>
        </rules>
      </criteria>
    properties: {Store State: Store state locally, Stateful Variables Initial Value: 0, count: "${getStateValue('count'):plus(1)}"}
    ordered: false
    in: {count: 2, attributes: {n: "13"}}
    out:
      success: [{count: 2, attributes: {count: "1"}}, {count: 2, attributes: {count: "2"}}]

  - name: uses parameters in rules
    differs: NiFi writes the reference itself and drops the text before it.
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
        <rules>
          <actions><attribute>size</attribute><id>over-a0</id><value>over #{limit}</value></actions>
          <conditions><expression>${n:gt(#{limit})}</expression><id>over-c0</id></conditions>
          <id>over</id>
          <name>over</name>
        </rules>
      </criteria>
    parameters: {limit: 3}
    in: {attributes: {n: "4"}}
    out:
      success: {attributes: {size: over 3}}

  - name: takes criteria without rules
    annotationData: |
      <criteria>
        <flowFilePolicy>USE_CLONE</flowFilePolicy>
      </criteria>
    in: x
    out:
      success: {attributes: {size: small}}

  - name: refuses a condition that is not true or false
    annotationData: |
      <criteria>
        <rules>
          <actions><attribute>a</attribute><id>r-a0</id><value>b</value></actions>
          <conditions><expression>${n}</expression><id>r-c0</id></conditions>
          <id>r</id>
          <name>r</name>
        </rules>
      </criteria>
    invalid: true or false

  - name: refuses a rule without conditions
    annotationData: |
      <criteria>
        <rules>
          <actions><attribute>a</attribute><id>r-a0</id><value>b</value></actions>
          <id>r</id>
          <name>r</name>
        </rules>
      </criteria>
    invalid: at least one condition

  - name: refuses a rule without actions
    annotationData: |
      <criteria>
        <rules>
          <conditions><expression>${n:isNull()}</expression><id>r-c0</id></conditions>
          <id>r</id>
          <name>r</name>
        </rules>
      </criteria>
    invalid: one action

  - name: refuses broken XML
    annotationData: <criteria><rules>
    invalid: cannot be read
