# Runs in `make integration`, against PostgreSQL.
flow: flow.yaml
parameters:
  in: $TEST_DIR/in
  rejected: $TEST_DIR/rejected
  url: $JDBC_PREFIX$SERVER_PLACE
  password: runnel-test-4711
allow: [Take, Prepare, Load]
stubs:
  Set aside: {}

tests:
  - name: creates the table, adds a column, and replaces rows by their key
    files:
      in/monday.csv: "id,zip,unit_price,due\n1,00731,19999999.99,2024-02-29\n2,10115,0.5,\n"
    out:
      Load/success: {}
    then:
      - in: {to: Prepare, content: "id,zip,Note\n2,01067,\"moved, again\"\n"}
        files:
          orders.query: SELECT id, zip, unit_price::text, due::text, to_jsonb(orders)->>'note' FROM orders ORDER BY id
        out:
          Load/success: {}
        filesAfter:
          orders.rows: |
            1|00731|19999999.99|2024-02-29|NULL
            2|01067|0.5|NULL|moved, again
