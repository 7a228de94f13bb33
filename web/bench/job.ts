/** What the harness asks for. See `canvasJob` in internal/bench. */
interface Job {
  Side: "runnel" | "nifi";
  URL: string;
  Login: Record<string, string> | null;
  Group: string;
  /** The file for the answer. */
  Report: string;
  Grid: { Columns: number; Rows: number; StepX: number; StepY: number };
  PanMillis: number;
}

if (!process.env.CANVAS_JOB) throw new Error("Run this with: make bench ONLY=canvas");

export const job: Job = JSON.parse(process.env.CANVAS_JOB);

const processors = job.Grid.Columns * job.Grid.Rows;
const connections = processors - job.Grid.Columns;

/** Where a side's page has things, as CSS selectors. */
interface Side {
  /** The group is drawn once each of these matches that many elements. */
  drawn: Record<string, number>;
  /** Its transform is the pan, and ends with the zoom unless `data-zoom` has that. */
  viewport: string;
  group: string;
  fit: string;
  actualSize: string;
  /** Has it read its figures now, if it would not by itself. */
  refreshKey?: string;
}

const sides: Record<Job["Side"], Side> = {
  runnel: {
    // From afar the flow is painted on canvases.
    drawn: { [`[data-drawn="${processors + connections}"] [data-zoom]:has(canvas)`]: 1 },
    viewport: "[data-drawn] [data-zoom]",
    group: `[data-component="${job.Group}"]`,
    fit: '[aria-label="Fit"]',
    actualSize: '[aria-label="Actual size"]',
  },
  nifi: {
    drawn: { "g.processor": processors, "g.connection > path.connection-path[d]": connections },
    viewport: "g#canvas",
    group: `g#id-${job.Group}`,
    fit: "button:has(.icon-zoom-fit)",
    actualSize: "button:has(.icon-zoom-actual)",
    refreshKey: "Control+r",
  },
};

export const side: Side = sides[job.Side];
