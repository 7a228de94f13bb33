# Splits XML files of orders, and keeps each order as a file named by its id:
#
#   runnel run examples/split-xml-orders/flow.yaml --param in=/srv/in --param out=/srv/orders
name: Split XML orders
parameters:
  in: .work/example/in
  out: .work/example/orders

processors:
  Read:
    type: GetFile
    properties: {Input Directory: "#{in}"}
    to: Split

  Split:
    type: SplitXml
    to: {split: Identify, failure: Write}
    terminate: original

  Identify:
    type: EvaluateXPath
    properties: {Destination: flowfile-attribute, order.id: /order/@id}
    to: {matched: Name, unmatched: Write, failure: Write}

  Name:
    type: UpdateAttribute
    properties: {filename: "order-${order.id:urlEncode()}.xml"}
    to: Write

  # What could not be split is kept whole, in a folder of its own.
  Write:
    type: PutFile
    properties: {Directory: "#{out}/${failure.reason:isEmpty():ifElse('good', 'bad')}"}
    to: {failure: Write}
    terminate: success
