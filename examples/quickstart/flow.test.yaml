# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR, out: unused}
allow: Read
stubs:
  Write: {}
ordered: false

tests:
  - name: merges regular orders by country
    files:
      orders.json: |
        {"orders": [
          {"id": 1, "country": "DE", "total": 10},
          {"id": 2, "country": "FR", "total": 999.99},
          {"id": 3, "country": "DE", "total": 30}
        ]}
    out:
      Write/success:
        - attributes: {folder: countries, filename: DE.jsonl}
          content: |
            {"id":1,"country":"DE","total":10}
            {"id":3,"country":"DE","total":30}
        - attributes: {folder: countries, filename: FR.jsonl}

  - name: sets aside a large order and one with no total
    files:
      orders.json: '{"orders": [{"id": 4, "country": "JP", "total": 1000}, {"id": 5, "country": "JP"}]}'
    out:
      Write/success:
        - attributes: {folder: review, filename: 4.json}
        - attributes: {folder: rejected, filename: 5.json}

  - name: rejects a file that is not JSON, unchanged
    files:
      orders.json: id,country,total
    out:
      Write/success: {content: "id,country,total", attributes: {folder: rejected}}
