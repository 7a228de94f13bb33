# Makes up orders, sets the large ones aside for review, and bundles the rest by
# country. It reads and writes nothing outside the flow.
name: Orders
parameters:
  review above:
    value: 900
    description: Orders with a larger total wait for a person.

processors:
  Receive orders:
    type: GenerateFlowFile
    comments: Stands in for a real source, such as ListenHTTP or GetFile.
    position: [0, 0]
    schedule: 100 millis
    properties:
      Mime Type: application/json
      Custom Text: >-
        {"id": ${nextInt()},
        "country": "${literal('DE,FR,JP,BR'):getDelimitedField(${random():mod(4):plus(1)})}",
        "total": ${random():mod(1000)}}
    to: Read the fields

  Read the fields:
    type: EvaluateJsonPath
    position: [0, 272]
    properties:
      Destination: flowfile-attribute
      id: $.id
      country: $.country
      total: $.total

  Sort by size:
    type: RouteOnAttribute
    position: [768, 0]
    properties:
      large: "${total:gt(#{'review above'})}"
    to: {unmatched: Bundle by country}

  Log a bad order:
    type: LogMessage
    position: [0, 568]
    properties: {Log Level: warn, Log Message: "${filename}: ${failure.reason}"}
    terminate: success

  Review:
    type: UpdateAttribute
    comments: Slow on purpose. Set its run schedule to 0 sec, and the queue drains.
    position: [1024, 272]
    schedule: 3 sec
    properties: {reviewed: "${now():format('HH:mm:ss')}"}
    to: Deliver

  Bundle by country:
    type: MergeContent
    position: [512, 272]
    properties:
      Correlation Attribute Name: country
      Minimum Number of Entries: 20
      Max Bin Age: 30 sec
      Delimiter Strategy: Text
      Demarcator: "\n"
    terminate: original

connections:
  - {from: Read the fields, relationships: matched, to: Sort by size, bends: [[432, 336], [432, 64], [600, 64]], labelIndex: 2}
  - {from: Sort by size, relationships: large, to: Review, backPressureCount: 1000, expiration: 5 min}
  - {from: Read the fields, relationships: [failure, unmatched], to: Log a bad order}
  - {from: Bundle by country, relationships: [merged, failure], to: Deliver}

groups:
  Deliver:
    position: [752, 544]
    inputPorts:
      orders: {position: [56, 0], to: Compress}
    processors:
      Compress:
        type: CompressContent
        position: [0, 160]
        properties: {Mode: compress, Compression Format: gzip}
      Count:
        type: UpdateCounter
        comments: Stands in for a real destination, such as PutFile or InvokeHTTP.
        position: [0, 400]
        properties: {Counter Name: "Deliveries to ${country}"}
        terminate: success
    connections:
      - {from: Compress, relationships: [success, failure], to: Count}
