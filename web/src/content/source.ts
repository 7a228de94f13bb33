/** Where some content is: behind a URL that serves ranges, or already here. */
export type ContentSource = { size: number; filename?: string; mimeType?: string } & (
  | { queued: { connectionId: string; uuid: string } }
  | { event: { id: string; side: "input" | "output" } }
  | { bytes: Uint8Array }
);
