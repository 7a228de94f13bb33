# Takes syslog over UDP and TCP, and writes it to files in a folder for each host.
# From the root of the repository, and then in another terminal:
#
#   runnel run examples/collect-logs/flow.yaml --param out=/tmp/logs
#   logger --server 127.0.0.1 --port 5514 'disk is full'
name: Collect logs
parameters:
  address: 127.0.0.1   # 0.0.0.0 lets other machines send
  port: "5514"
  out: .work/example/logs
  every: 10 sec

processors:
  UDP:
    type: ListenSyslog
    properties:
      Protocol: UDP
      Listening Address: "#{address}"
      UDP Port: "#{port}"
    to: {success: Gather, invalid: Gather}
  TCP:
    type: ListenSyslog
    properties:
      Protocol: TCP
      Listening Address: "#{address}"
      TCP Port: "#{port}"
    to: {success: Gather, invalid: Gather}

  # What cannot be parsed has no host name, and so is gathered by itself.
  Gather:
    type: MergeContent
    properties:
      Correlation Attribute Name: syslog.hostname
      Minimum Number of Entries: 100000
      Maximum Number of Entries: 100000
      Max Bin Age: "#{every}"
      Maximum Number of Bins: 1000
      Delimiter Strategy: Text
      Demarcator: "\n"
      Footer: "\n"
    to: {merged: Name, failure: Name}
    terminate: original
  Name:
    type: UpdateAttribute
    properties:
      filename: "${now():format('yyyyMMdd-HHmmss')}-${uuid}.log"
    to: Write
  Write:
    type: PutFile
    properties:
      Directory: "#{out}/${syslog.hostname:replaceEmpty('unknown')}"
      Conflict Resolution Strategy: replace
    to: {failure: Write}
    terminate: success
