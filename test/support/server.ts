import { once } from "node:events";
import { createInterface } from "node:readline";
import { routes } from "../../src/shared/api.ts";
import { startCli } from "./cli.ts";

/** Starts `orthocover serve ARGS`. `run` calls a command as the page does; a failure is thrown with its fields. */
export async function startEngine(...args) {
  const child = startCli(["serve", "--attached", ...args], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  if (typeof url !== "string") throw new Error(`The engine ended with ${url}`);

  async function post(route, input) {
    const response = await fetch(new URL(route, url), { method: "POST", body: JSON.stringify(input) });
    const body = await response.json();
    if (!response.ok) throw Object.assign(new Error(body.message), body);
    return body;
  }

  return {
    url,
    child,
    run: (name, input = {}) => post(routes.command(name), input),
    startJob: (name, input) => post(routes.startJob(name), input),
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
