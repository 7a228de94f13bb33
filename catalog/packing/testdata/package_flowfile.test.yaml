processor: PackageFlowFile
varies: [content]

tests:
  - name: packages each FlowFile
    in: {content: one, attributes: {filename: a.txt, colour: red}}
    out:
      success: {matches: "NiFiFF3.*colour..red.*one", attributes: {filename: {matches: ".{36}"}, colour: red, mime.type: application/flowfile-v3}}
      original: {content: one, attributes: {mime.type: null}}

  - name: packages what is queued, up to the count
    properties: {Maximum Batch Size: 2}
    in:
      - {content: one, attributes: {colour: red, shape: round}}
      - {content: two, attributes: {colour: red, shape: flat}}
      - three
    out:
      success:
        - {matches: "NiFiFF3.*oneNiFiFF3.*two", attributes: {colour: red, shape: null}}
        - {matches: "NiFiFF3.*three"}
      original: [one, two, three]

  - name: gives a large FlowFile a package of its own
    properties: {Maximum Batch Size: 10, Maximum Batch Content Size: 6 B}
    in: [one, two, seventeen, six]
    out:
      success: [{matches: ".*one.*two"}, {matches: ".*seventeen"}, {matches: ".*six"}]
      original: [one, two, seventeen, six]
