# It needs two databases, so Runnel's own tests run it and `runnel test` does not.
flow: flow.yaml
parameters:
  source: $JDBC_PREFIX$SERVER_PLACE
  source_password: runnel-test-4711
  target: $TARGET_PREFIX$SERVER_PLACE
  target_password: runnel-test-4711
allow: [Read, Write]
differs: The flow names no JDBC driver.

tests:
  - name: copies rows, then changes and a row that commits late
    files:
      1.sql: |
        CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(12,2), updated_at TIMESTAMP(6));
        INSERT INTO orders VALUES (1, 19999999.99, '2024-03-10 02:30:00.123456'), (2, NULL, '2024-03-10 02:31:00.000001');
      target/1.sql: CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(12,2), updated_at DATETIME(6))
      target/copy.query: &all SELECT * FROM orders ORDER BY id
    filesAfter:
      target/copy.rows: {matches: '1\|(19999999\.99|1\.999999999e\+07)\|2024-03-10 02:30:00\.123456\n2\|NULL\|2024-03-10 02:31:00\.000001\n'}
    then:
      - files:
          2.sql: |
            UPDATE orders SET total = 0.25, updated_at = '2024-03-10 02:32:00.000002' WHERE id = 1;
            INSERT INTO orders VALUES (3, 1.75, '2024-03-10 02:30:30.000003');
          target/copy.query: *all
        filesAfter:
          target/copy.rows: |
            1|0.25|2024-03-10 02:32:00.000002
            2|NULL|2024-03-10 02:31:00.000001
            3|1.75|2024-03-10 02:30:30.000003
