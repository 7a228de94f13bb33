# Follows a log across its rotations, picks out the errors with awk, and keeps
# them as files:
#
#   runnel run examples/tail-a-log/flow.yaml --param log=/var/log/app.log --param out=/tmp/errors
name: Tail a log
parameters:
  log: .work/example/app.log
  out: .work/example/errors

processors:
  Follow:
    type: TailFile
    schedule: 1 sec
    properties:
      Files to Tail: "#{log}"
      Rolling Filename Pattern: ${filename}.log.*
    to: Pick

  Pick:
    type: ExecuteStreamCommand
    properties:
      Command Path: awk
      Command Arguments: /ERROR/
    to: {output stream: Sort, nonzero status: Name}
    terminate: original

  Sort:
    type: RouteOnAttribute
    properties:
      found: ${fileSize:gt(0)}
    to: {found: Name}
    terminate: unmatched

  # Names repeat after each rotation, so the UUID tells the files apart.
  Name:
    type: UpdateAttribute
    properties: {filename: "${uuid}.log"}
    to: Write

  Write:
    type: PutFile
    properties: {Directory: "#{out}", Conflict Resolution Strategy: replace}
    to: {failure: Write}
    terminate: success
