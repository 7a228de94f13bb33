import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const admin = { username: "admin", password: "a password for tests" };

const binary = resolve(process.env.RUNNEL_BINARY ?? "../bin/runnel");

/** The real binary, on a free loopback port and a new data folder. */
export class Server {
  private readonly home = mkdtempSync(join(tmpdir(), "runnel-"));
  private child?: ChildProcess;
  private token = "";
  url = "";

  /** After a stop, it starts on the same port and data. */
  async start() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(binary, ["serve", "--listen", listen, "--data", join(this.home, "data"), "--log-format", "json"], {
      cwd: this.home,
      env: { ...process.env, RUNNEL_ADMIN_PASSWORD: admin.password },
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.child = child;
    this.url = await new Promise((found, failed) => {
      let last = "";
      createInterface(child.stderr).on("line", (line) => {
        last = line;
        if (line.includes('"msg":"serving"')) found(new URL(JSON.parse(line).url).origin);
      });
      child.on("error", failed).on("close", () => failed(new Error(`the server exited: ${last}`)));
    });
    this.token ||= await (
      await fetch(`${this.url}/nifi-api/access/token`, { method: "POST", body: new URLSearchParams(admin) })
    ).text();
  }

  async stop() {
    if (this.child?.kill("SIGKILL")) await once(this.child, "exit");
    this.child = undefined;
  }

  async remove() {
    await this.stop();
    rmSync(this.home, { recursive: true, force: true });
  }

  /** Makes a folder for a flow to read or write. */
  folder(name: string) {
    const path = join(this.home, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Makes a call such as "GET /nifi-api/flow/status". */
  async call(route: string, body?: unknown) {
    const [method, path] = route.split(" ");
    const response = await fetch(this.url + path, {
      method,
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  /** Makes the root group equal to a flow in YAML or JSON. */
  apply(flow: string, { start = false } = {}) {
    return this.call("POST /runnel-api/apply", { flow, start, allowInvalid: true });
  }

  /** Finds a group, a processor, a port or a service by its name, or any of these or a connection by its path. */
  async find(name: string) {
    const { components } = await this.call("GET /runnel-api/outline");
    const found = components.find((item: { name: string; path: string }) => item.name === name || item.path === name);
    if (!found) throw new Error(`the flow has no ${name}, only ${components.map((item: { path: string }) => item.path)}`);
    return found;
  }
}
