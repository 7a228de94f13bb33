processor: FilterAttribute
in: {content: kept, attributes: {a: 1, ab: 2, b: 3, names: "a,b", filename: f, path: p/}}

tests:
  - name: retains a list
    properties: {Filtered Attributes: " a , b,,missing,filename,path"}
    out: {success: {content: kept, attributes: {a: 1, b: 3, ab: null, names: null, filename: f, path: p/}}}
  - name: removes a list from an attribute
    properties: {Filter Mode: Remove, Filtered Attributes: "${names},uuid"}
    out: {success: {attributes: {a: null, b: null, ab: 2, uuid: {matches: .+}}}}
  - name: retains by a pattern for whole names
    properties: {Attribute Matching Strategy: Use regular expression, Filtered Attributes Pattern: a.*|filename|path}
    out: {success: {attributes: {a: 1, ab: 2, b: null, names: null}}}
  - name: removes by a pattern
    properties: {Filter Mode: Remove, Attribute Matching Strategy: Use regular expression, Filtered Attributes Pattern: .}
    out: {success: {attributes: {a: null, b: null, ab: 2}}}
  - name: keeps filename and path
    differs: Removes them.
    properties: {Filtered Attributes: a}
    out: {success: {attributes: {a: 1, b: null, filename: f, path: p/}}}
  - name: refuses a blank list
    properties: {Filtered Attributes: " "}
    in: []
    invalid: Filtered Attributes
