# A fast source behind a slow step, to show back pressure and a live repair.
name: Back pressure
processors:
  Fast source:
    type: GenerateFlowFile
    position: [0, 0]
    schedule: 50 millis
    properties: {Custom Text: "reading ${nextInt()}"}

  Label:
    type: UpdateAttribute
    position: [0, 240]
    properties: {filename: "${uuid}.txt"}

  Slow step:
    type: UpdateCounter
    position: [0, 480]
    schedule: 1 min
    properties: {Counter Name: Readings}
    terminate: success

connections:
  - {from: Fast source, to: Label, backPressureCount: 50}
  - {from: Label, to: Slow step, backPressureCount: 50}

labels:
  - text: |-
      The slow step runs once a minute. Its queue fills, and holds up all before it.

      Double-click it, set its run schedule to 0 sec and apply. Nothing has to stop.
    position: [420, 480]
    width: 320
    height: 128
