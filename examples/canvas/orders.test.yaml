flow: orders.yaml
processor: Sort by size
tests:
  - name: sets aside only what is above the parameter
    in:
      - attributes: {total: 901}
      - attributes: {total: 900}
    out:
      large: {attributes: {total: 901}}
      unmatched: {attributes: {total: 900}}
