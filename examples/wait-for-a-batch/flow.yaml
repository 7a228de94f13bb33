# Writes each line of a file as a file of its own, and then NAME.done, once every
# line has been written. From the root of the repository:
#
#   runnel run examples/wait-for-a-batch/flow.yaml --until-idle --param out=/tmp/batches
name: Wait for a batch
parameters:
  in: examples/wait-for-a-batch/batches
  out: .work/example/batches
  signals: .work/example/signals
  port: "4557"

services:
  Server:
    type: MapCacheServer
    properties:
      Listening Address: 127.0.0.1
      Port: "#{port}"
      Persistence Directory: "#{signals}"   # so that the counts outlive a restart
  Signals:
    type: MapCacheClientService
    properties:
      Server Hostname: 127.0.0.1
      Server Port: "#{port}"

processors:
  Read:
    type: GetFile
    properties:
      Input Directory: "#{in}"
      Keep Source File: true
    schedule: 1 min
    to: Split

  Split:
    type: SplitText
    properties:
      Line Split Count: 1
    to: {splits: Name, original: Wait, failure: Unfinished}

  # The parts: each is written, and then counted.
  Name:
    type: UpdateAttribute
    properties: {filename: "${filename}.${fragment.index}"}
    to: Write part
  Write part:
    type: PutFile
    properties:
      Directory: "#{out}"
      Conflict Resolution Strategy: replace
    to: {success: Count, failure: Write part}
  Count:
    type: Notify
    properties:
      Distributed Cache Service: Signals
      Release Signal Identifier: ${fragment.identifier}
    to: {failure: Count}
    terminate: success

  # The original: it waits until the count is that of its parts.
  Wait:
    properties:
      Distributed Cache Service: Signals
      Release Signal Identifier: ${fragment.identifier}
      Target Signal Count: ${fragment.count}
      Expiration Duration: 1 hour
    to: {wait: Wait, success: Done, expired: Unfinished, failure: Unfinished}
  Done:
    type: UpdateAttribute
    properties: {filename: "${filename}.done"}
    to: Write original
  Unfinished:
    type: UpdateAttribute
    properties: {filename: "${filename}.unfinished"}
    to: Write original
  Write original:
    type: PutFile
    properties:
      Directory: "#{out}"
      Conflict Resolution Strategy: replace
    to: {failure: Write original}
    terminate: success
