processor: ExtractHL7Attributes
in: {file: result.hl7}

tests:
  - name: numbers the fields
    out:
      success:
        file: result.hl7
        attributes:
          MSH.1: "|"
          MSH.2: ^~\&
          MSH.9: ORU^R01
          PID.3_1: 1001^^^NORTH&1.2.3&ISO^MR
          PID.5_1: Doe^Jane
          PID.6_1: null
          OBX_1.5_1: "9.1"
          NTE_3.3_1: Fasting & rested
          OBX_2.3: K^Potassium
          ZXT_1.1_2: c

  - name: splits the components
    properties: {Parse Segment Fields: true}
    out: {success: {attributes: {PID.5_1.XPN.2: Jane, PID.3_1.CX.4: NORTH^1.2.3^ISO, MSH.7: "20240301093000", PID.5_1: null}}}

  - name: uses names
    properties: {Parse Segment Fields: true, Use Segment Names: true, Skip Validation: false}
    out: {success: {attributes: {PID.PatientName_1.GivenName: Jane, OBX_2.ObservationIdentifier.Text: Potassium}}}

  - name: reads as another version
    properties: {HL7 Input Version: "2.3", Use Segment Names: true}
    out: {success: {attributes: {PID.Sex: F}}}

  - name: reads another character set
    properties: {Character Encoding: "${set}"}
    in: {base64: TVNIfF5+XCZ8fHx8fHx8QURUXkEwMXwxfFB8Mi41DVBJRHwxfHx8fE38bGxlcg==, attributes: {set: ISO-8859-1}}
    out: {success: {attributes: {PID.5_1: Müller}}}

  - name: validates if asked
    properties: {Skip Validation: false}
    in:
      - "MSH|^~\\&|||||||ADT^A01|1|P|2.5\rPID|1||||||yesterday"
      - "MSH|^~\\&|||||||ORU^R01|1|P|2.5\rOBR|1\rOBX|1|NM|K||high"
      - "MSH|^~\\&|||||||ADT^A01|1|P|2.3\rPID|1||||||||||||call me"
      - "MSH|^~\\&|||||||ADT^A01|1|P|2.3\rPID|1||||||198001021230||||||(555)555-0100"
    out: {failure: {count: 3}, success: {}}

  - name: keeps each of the segments that share a name
    differs: NiFi keeps only the last.
    in: "MSH|^~\\&|||||||ADT^A01|1|P|2.5\rPID|1\rNK1|1|Ann\rNK1|2|Bob"
    out: {success: {attributes: {NK1-1.2_1: Ann, NK1-2.2_1: Bob, NK1.2_1: Bob}}}

  - name: reads lines that end with a line feed
    differs: NiFi takes the whole text for the MSH segment.
    in: "MSH|^~\\&|||||||ADT^A01|1|P|2.5|\nPID|1||7\n"
    out: {success: {attributes: {PID.3_1: "7"}}}

  - name: fails on what is no message
    in: &bad [plain text, "MSH|^~\\&|||||||ADT^A01|1|P|9.9", "MSH|^~\\&||||||||1|P|2.5"]
    out: {failure: *bad}
