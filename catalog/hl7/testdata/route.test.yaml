processor: RouteHL7
in: {file: result.hl7}

tests:
  - name: copies to each query that matches
    properties:
      all: SELECT MESSAGE
      women: select message where PID.8 = 'F' AND PID.3.4.2 = "1.2.3"
      men: SELECT MESSAGE WHERE PID.8 = 'M' OR PV1 NOT NULL
      no visit: SELECT MESSAGE WHERE PV1 IS NULL AND PID.6 IS NULL
    out:
      all: {file: result.hl7, attributes: {RouteHL7.Route: all}}
      women: {}
      no visit: {}
      original: {file: result.hl7, attributes: {RouteHL7.Route: null}}

  - name: binds a name to one segment at a time
    properties:
      high glucose: DECLARE r AS REQUIRED OBX SELECT MESSAGE WHERE r.3.1 = 'GLU' AND r.5 > 8
      high potassium: DECLARE r AS REQUIRED OBX SELECT MESSAGE WHERE r.3.1 = 'K' AND r.5 > 8
      unbound: SELECT MESSAGE WHERE OBX.3.1 = 'K' AND OBX.5 > 8
      from left to right: SELECT MESSAGE WHERE PID.8 = 'F' OR PID.8 = 'M' AND PID.1 = 2
    out: {high glucose: {}, unbound: {}, original: {}}

  - name: negates
    differs: NiFi ignores NOT.
    properties:
      others: SELECT MESSAGE WHERE NOT (PID.8 = 'M')
    out: {others: {}, original: {}}

  - name: counts a field that repeats once
    differs: In NiFi each repetition shifts the numbers of the later fields.
    properties:
      women: SELECT MESSAGE WHERE PID.8 = 'F' AND PID.3 = 'b'
    in: "MSH|^~\\&|||||||ADT^A01|1|P|2.5\rPID|1||a~b|||||F"
    out: {women: {}, original: {}}

  - name: fails on what is no message
    properties: {all: SELECT MESSAGE}
    in: plain text
    out: {failure: plain text}

  - name: refuses a query that selects something else
    properties: {name: SELECT PID.5}
    invalid: expected MESSAGE
