# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, rejected: $TEST_DIR/rejected, url: "jdbc:sqlite::memory:"}
allow: [Take, Prepare, Load, Set aside]

tests:
  - name: loads a file, and sets one aside that has no key
    files:
      in/monday.csv: "id,item,unit_price\n1,pen,1.25\n2,ink,19.99\n"
    out:
      Load/success: {attributes: {filename: monday.csv, output.table: orders}}
    counters: {UPSERT updates performed: 2}
    then:
      - in: {to: Prepare, content: "item\npen\n", attributes: {filename: notes.csv}}
        out:
          Set aside/success: {attributes: {failure.reason: {matches: '.*"id".*'}}}
        filesAfter:
          rejected/notes.csv: "item\npen\n"
