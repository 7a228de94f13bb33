# runnel test examples
flow: flow.yaml
parameters: {port: $TEST_PORT, out: $TEST_DIR, every: 1 sec}
allow: [UDP, TCP, Write]
ordered: false

tests:
  - name: writes a file for each host, and one for what is not syslog
    send:
      - over: tcp
        content: |
          <13>May  6 07:08:09 web one
          <11>May  6 07:08:10 db full
          <13>May  6 07:08:11 web two
          noise
    out:
      Write/success:
        - content: "<13>May  6 07:08:09 web one\n<13>May  6 07:08:11 web two\n"
          attributes: {syslog.hostname: web, filename: {matches: '\d{8}-\d{6}-.*\.log'}}
        - "<11>May  6 07:08:10 db full\n"
        - {content: "noise\n", attributes: {syslog.hostname: null}}

  - name: takes datagrams too
    send: {over: udp, content: "<165>1 - gate app - - - hello"}
    out:
      Write/success: "<165>1 - gate app - - - hello\n"
