processor: PutSQL
services:
  Pool:
    type: DBCPConnectionPool
    properties:
      Database Connection URL: $JDBC_PREFIX$SERVER_PLACE
      Database Driver Class Name: $JDBC_CLASS
      Database Driver Locations: $JDBC_JAR
      Database User: runnel
      Password: runnel-test-4711
properties: {JDBC Connection Pool: Pool}
files:
  notes.sql: CREATE TABLE notes (id SERIAL PRIMARY KEY, words TEXT NOT NULL, day DATE)
  notes.query: SELECT id, words, day::text FROM notes ORDER BY id
varies: [error.message]

tests:
  - name: binds attributes, and gives the key
    properties: {SQL Statement: "INSERT INTO ${table} (words, day) VALUES (?, ?)", Obtain Generated Keys: "true"}
    in:
      attributes: {table: notes, sql.args.1.type: "12", sql.args.1.value: "it's", sql.args.2.type: "91", sql.args.2.value: "2024-02-29"}
    out:
      success: {attributes: {sql.generated.key: "1"}}
    filesAfter:
      notes.rows: "1|it's|2024-02-29\n"

  - name: runs fragments in the order of their indexes
    in:
      - {content: "INSERT INTO notes (words) VALUES ('b')", attributes: {fragment.identifier: x, fragment.count: "2", fragment.index: "1"}}
      - {content: "INSERT INTO notes (words) VALUES ('a')", attributes: {fragment.identifier: x, fragment.count: "2", fragment.index: "0"}}
    ordered: false
    out: {success: {count: 2}}
    filesAfter:
      notes.rows: "1|a|NULL\n2|b|NULL\n"

  - name: gives the state of a refusal
    in: INSERT INTO notes (words) VALUES (NULL)
    out:
      failure: {attributes: {error.sql.state: "23502"}}
    filesAfter: {notes.rows: ""}

  - name: commits the others when one is refused
    differs: NiFi fails the whole batch.
    in:
      - INSERT INTO notes (id, words) VALUES (1, 'a')
      - INSERT INTO notes (id, words) VALUES (1, 'b')
      - INSERT INTO notes (id, words) VALUES (2, 'c')
    out: {success: {count: 2}, failure: "INSERT INTO notes (id, words) VALUES (1, 'b')"}
    filesAfter:
      notes.rows: "1|a|NULL\n2|c|NULL\n"
