import backPressure from "../../../examples/canvas/back-pressure.yaml?raw";
import logs from "../../../examples/canvas/logs.yaml?raw";
import orders from "../../../examples/canvas/orders.yaml?raw";

export interface Example {
  name: string;
  about: string;
  flow: string;
}

/** Each makes up its own data, and touches no file or port. */
export const examples: Example[] = [
  { name: "Orders", about: "Route JSON by a parameter, merge it by country and compress it.", flow: orders },
  { name: "Logs", about: "Split a log into lines, keep the errors and write them as JSON.", flow: logs },
  { name: "Back pressure", about: "Find the step that holds up a flow, and repair it while it runs.", flow: backPressure },
];
