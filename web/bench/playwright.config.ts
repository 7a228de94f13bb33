import { defineConfig } from "@playwright/test";
import { browserOptions } from "../e2e/support/browser";

// The benchmark harness, internal/bench, runs this once for each side and run.
export default defineConfig({
  testMatch: "canvas.ts",
  outputDir: "../test-results/bench",
  reporter: "line",
  timeout: 30 * 60_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1920, height: 1080 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: browserOptions,
  },
});
