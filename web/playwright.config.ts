import { defineConfig } from "@playwright/test";
import { browserOptions } from "./e2e/support/browser";

export default defineConfig({
  testDir: "e2e",
  outputDir: process.env.RUNNEL_TEST_RESULTS ?? "test-results",
  reporter: "list",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  // Limits only end a test that hangs. None measures time.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: browserOptions,
  },
});
