flow:
  name: order
  processors:
    Generate:
      type: GenerateFlowFile
      properties: {filename: f, customer: Ann, city: Oslo, zip: "1", total: "2"}
      to: Write
    Write:
      type: AttributesToJSON
      properties: {Destination: flowfile-content}
      terminate: [success, failure]

tests:
  - name: writes a new FlowFile's attributes in NiFi's order
    out:
      Write/success:
        matches: '\{"zip":"1","path":"./","total":"2","filename":"f","city":"Oslo","uuid":".{36}","customer":"Ann"\}'
