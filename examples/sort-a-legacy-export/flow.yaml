# Takes the files that an old Windows program exports, converts them to UTF-8,
# drops the header and blank lines, and writes one file for each country:
#
#   runnel run examples/sort-a-legacy-export/flow.yaml --param in=/srv/export --param out=/tmp/countries
name: Sort a legacy export
parameters:
  in: .work/example/export
  out: .work/example/countries

processors:
  Take:
    type: GetFile
    schedule: 1 sec
    properties: {Input Directory: "#{in}", Keep Source File: false}
    to: Convert

  Convert:
    type: ConvertCharacterSet
    properties: {Input Character Set: windows-1252, Output Character Set: UTF-8}
    to: Sort

  # Each row starts with a country code. One that does not goes to a group with no name.
  Sort:
    type: RouteText
    properties:
      Matching Strategy: Satisfies Expression
      Grouping Regular Expression: ([A-Z]{2});.*
      unwanted: ${lineNo:equals(1):or(${line:isEmpty()})}
    to: {unmatched: Name}
    terminate: [unwanted, original]

  Name:
    type: UpdateAttribute
    properties: {filename: "${RouteText.Group:replaceEmpty('other')}-${filename}"}
    to: Write

  Write:
    type: PutFile
    properties: {Directory: "#{out}"}
    to: {failure: Write}
    terminate: success
