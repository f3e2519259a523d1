// Records what a release offers and stores, for the tests in e2e/release. Run it once, on the release's built checkout:
//   node scripts/tool.js tools/release/main.ts CHECKOUT
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BACKUP_FILE, BACKUP_PASSPHRASE, type Mode, RELEASES_FOLDER, startServices } from "@/e2e/release/recording";
import { runTripwire } from "@/e2e/support/server";
import { fillDemo } from "./demo";
import { type Filled, pack, readBack } from "./folder";
import { fillLive } from "./live";
import { startAsOwner } from "./owner";
import { readSurface } from "./surface";

if (!process.argv[2]) throw new Error("Give the folder of a release's built checkout.");
const checkout = resolve(process.argv[2]);
const program = join(checkout, "bin/tripwire.js");
const target = join(RELEASES_FOLDER, JSON.parse(readFileSync(join(checkout, "package.json"), "utf8")).version);
if (existsSync(target)) throw new Error(`${target} exists. A release is recorded once.`);
const scratch = mkdtempSync(join(tmpdir(), "tripwire-release-"));
const [demo, live, output] = [join(scratch, "demo"), join(scratch, "live"), join(scratch, "output")];
for (const folder of [demo, live, output]) mkdirSync(folder);

/** One entry a line, two levels down, which keeps it both small and easy to search. */
function save(name: string, contents: object): void {
  const lines = (value: unknown, depth: number): string =>
    depth > 0 && typeof value === "object" && value !== null && !Array.isArray(value)
      ? `{\n${Object.entries(value)
          .map(([key, entry]) => `${JSON.stringify(key)}: ${lines(entry, depth - 1)}`)
          .join(",\n")}\n}`
      : JSON.stringify(value);
  writeFileSync(join(output, name), `${lines(contents, 3)}\n`);
}

/** The folder is kept as the kill left it, so the release reads it back from a copy. Returns the copy. */
async function record(mode: Mode, folder: string, { env, ...filled }: Filled): Promise<string> {
  const at = Date.now();
  const copy = `${folder}-copy`;
  cpSync(folder, copy, { recursive: true });
  const owner = await startAsOwner({ program, folder: copy, env: { ...env, TRIPWIRE_BACKGROUND: "0" } });
  save(`${mode}.json`, { at, ...filled, ...(await readBack(owner)) });
  await owner.server.kill();
  pack(folder, join(output, mode), [tmpdir(), checkout]);
  return copy;
}

await record("demo", demo, await fillDemo(program, demo));

const services = await startServices(live);
const copy = await record("live", live, await fillLive(program, live, services));
const env = { ...services.env, TRIPWIRE_PASSPHRASE: BACKUP_PASSPHRASE };
const backup = await runTripwire(["backup", join(output, BACKUP_FILE)], { program, folder: copy, env });
if (backup.code !== 0) throw new Error(backup.stderr);
await services.close();

save("surface.json", await readSurface(checkout, program));
copyFileSync(join(checkout, "dist/client.js"), join(output, "client.js"));
cpSync(output, target, { recursive: true });
rmSync(scratch, { recursive: true });
console.log(`Recorded in ${target}`);
