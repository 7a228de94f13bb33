# Unpacks zip and tar files, compressed or not, each into a folder of its own. It goes
# by the content, whatever a file is called. From the root of the repository:
#
#   runnel run examples/unpack-deliveries/flow.yaml --until-idle --param out=/tmp/deliveries
name: Unpack deliveries
parameters:
  in: examples/unpack-deliveries/deliveries
  out: .work/example/deliveries

processors:
  Read:
    type: GetFile
    properties:
      Input Directory: "#{in}"
      Keep Source File: true
    schedule: 1 min
    to: Identify
  Identify:
    type: IdentifyMimeType
    to: Decompress
  Decompress:
    type: ModifyCompression
    properties:
      Input Compression Strategy: use mime.type attribute
      Unknown MIME Type Routing: success
    to: {success: Identify again, failure: Set aside}
  Identify again:
    type: IdentifyMimeType
    to: Unpack
  Unpack:                 # what is no archive passes as it is
    type: UnpackContent
    to: {success: Write, failure: Set aside}
    terminate: original
  Write:
    type: PutFile
    properties:
      Directory: "#{out}/files/${segment.original.filename}/${path}"
      Conflict Resolution Strategy: replace
    to: {failure: Write}
    terminate: success
  Set aside:
    type: PutFile
    properties:
      Directory: "#{out}/damaged"
      Conflict Resolution Strategy: replace
    to: {failure: Set aside}
    terminate: success
