import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { childEnvironment } from "./run";

test.each(["X402_PRIVATE_KEY", "X402_RECOVERY_PHRASE", "AWX_API_KEY"])(
  "%s can pay, so a run's program gets its value under no name",
  (name) => {
    const real = { [name]: "enough to move money", COPY: "enough to move money", LANG: "C" };
    const wiring = { proxyUrl: "http://127.0.0.1:1", caFile: "ca.pem", nodePreloadFile: "preload.cjs" };
    const { variables, withheld } = childEnvironment({ cwd: tmpdir(), variables: {}, problems: [] }, wiring, real);
    expect(withheld).toEqual([name, "COPY"]);
    expect(variables.LANG).toBe("C");
  },
);
