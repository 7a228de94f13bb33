flow:
  inputPorts:
    in: {to: EnforceOrder}
  processors:
    EnforceOrder:
      properties: {group-id: all, order-attribute: n, initial-order: "1"}
      to: {wait: EnforceOrder}
      terminate: [success, overtook, skipped, failure]
tests:
  - name: releases those that wait when the gap is filled
    in: [{content: d, attributes: {n: "4"}}, {content: b, attributes: {n: "2"}}, {content: c, attributes: {n: "3"}}, {content: a, attributes: {n: "1"}}]
    out:
      EnforceOrder/success: [a, b, c, {content: d, attributes: {EnforceOrder.result: success, EnforceOrder.expectedOrder: null}}]
