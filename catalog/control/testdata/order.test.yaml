processor: EnforceOrder
properties: {Group Identifier: "${g}", Order Attribute: n}
varies: [EnforceOrder.detail]
tests:
  - name: passes what is due, and tells the rest apart
    in:
      - {content: a0, attributes: {g: a, n: "0"}}
      - {content: a1, attributes: {g: a, n: "1"}}
      - {content: a3, attributes: {g: a, n: "3"}}
      - {content: b0, attributes: {g: b, n: "0"}}
    out:
      success:
        - {content: a0, attributes: {EnforceOrder.result: success, EnforceOrder.startedAt: {matches: '\d{13}'}, EnforceOrder.expectedOrder: null}}
        - a1
        - b0
      wait: {content: a3, attributes: {EnforceOrder.result: wait, EnforceOrder.expectedOrder: "2"}}
    then:
      - in: {content: again, attributes: {g: a, n: "1"}}
        out:
          skipped: {content: again, attributes: {EnforceOrder.result: skipped, EnforceOrder.expectedOrder: "2", EnforceOrder.detail: {matches: ".*1.*2.*"}}}

  - name: gives up a gap after the timeout
    in:
      - {content: "3", attributes: {g: a, n: "3", EnforceOrder.startedAt: "1000"}}
      - {content: "2", attributes: {g: a, n: "2", EnforceOrder.startedAt: "1000"}}
    out:
      overtook: {content: "2", attributes: {EnforceOrder.result: overtook, EnforceOrder.expectedOrder: "0"}}
      success: "3"

  - name: goes from the initial order to the maximum, which may repeat
    properties: {Initial Order: "${first}", Maximum Order: "${last}"}
    in:
      - {content: "5", attributes: {g: a, n: "5", first: "5", last: "6"}}
      - {content: "6", attributes: {g: a, n: "6"}}
      - {content: "6 again", attributes: {g: a, n: "6"}}
      - {content: "7", attributes: {g: a, n: "7", last: "9"}}
    out:
      success: ["5", "6", 6 again]
      failure: {content: "7", attributes: {EnforceOrder.result: failure}}

  - name: fails without a group, a number or a first number
    properties: {Initial Order: "${first}"}
    in:
      - {content: a, attributes: {n: "0", first: "0"}}
      - {content: b, attributes: {g: a, first: "0"}}
      - {content: c, attributes: {g: a, n: "1.5", first: "0"}}
      - {content: d, attributes: {g: a, n: "0"}}
    out: {failure: [a, b, c, d]}

  - name: does not inherit the clock of an earlier passage
    differs: NiFi keeps the old time, so the FlowFile overtakes at once
    in: {attributes: {g: a, n: "1", EnforceOrder.startedAt: "1000", EnforceOrder.result: success}}
    out: {wait: {}}

  - {name: must remember a group for longer than it waits, properties: {Inactive Timeout: 10 min}, invalid: Inactive Timeout}
