# Makes up a log, cuts it into lines, and turns its errors into JSON.
name: Logs
processors:
  Make a log:
    type: GenerateFlowFile
    position: [0, 0]
    schedule: 2 sec
    properties:
      Mime Type: text/plain
      Custom Text: |
        ${now():format('HH:mm:ss')} INFO order ${nextInt()} was paid
        ${now():format('HH:mm:ss')} WARN a query took ${random():mod(900):plus(100)} ms
        ${now():format('HH:mm:ss')} ERROR parcel ${random():mod(10000)} has no address
    to: Split into lines

  Split into lines:
    type: SplitText
    position: [0, 240]
    properties: {Line Split Count: 1}
    to: {splits: Read a line, failure: Unreadable}
    terminate: original

  Read a line:
    type: ExtractText
    position: [0, 480]
    properties:
      time: ^(\S+)
      level: ^\S+ (\w+)
      message: ^\S+ \w+ (.*)
    to: {matched: Keep errors, unmatched: Unreadable}

  Keep errors:
    type: RouteOnAttribute
    position: [960, 480]
    properties:
      error: ${level:equals('ERROR')}
    to: {error: Write as JSON}
    terminate: unmatched

  Write as JSON:
    type: AttributesToJSON
    position: [960, 240]
    properties: {Attributes List: "time,level,message", Destination: flowfile-content}
    to: {failure: Unreadable}

funnels:
  Unreadable: {position: [632, 280]}
  Errors: {position: [1112, 40]}

connections:
  - {from: Write as JSON, to: Errors, expiration: 2 min}

labels:
  - text: The errors stay in this queue for two minutes. Right-click it to list them.
    position: [824, 32]
    width: 260
    height: 70
