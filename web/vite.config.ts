import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const server = process.env.RUNNEL_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  // Relative links hold behind a proxy that adds a path.
  base: "./",
  plugins: [react()],
  // The server replaces this mark in each reply.
  html: { cspNonce: "NONCE_OF_THIS_REPLY" },
  build: {
    outDir: "dist/canvas",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The first script holds all that opening a group needs, so that this takes one round trip.
    chunkSizeWarningLimit: 900,
    license: { fileName: "assets/licenses.txt" },
  },
  server: { host: "127.0.0.1", proxy: { "/nifi-api": { target: server }, "/runnel-api": { target: server } } },
  // The limit only ends a test that hangs. On a busy machine some take seconds.
  test: { include: ["src/**/*.test.ts"], testTimeout: 120_000 },
});
