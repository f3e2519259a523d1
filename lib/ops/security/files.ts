import { spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, statSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { Config } from "@/lib/config/config";
import { railKeyFiles } from "@/lib/config/rails";
import { findRootSecret, secretFileIn } from "@/lib/runtime/secret";
import { ok } from "@/lib/system/health";
import { type Findings, verdict } from "./verdict";

const GROUP_AND_OTHERS = 0o077;
const HARDEN = "Run tripwire security-check --harden";
const REPLACE = "Replace the secret, then remove it from the repository";

function privatePaths(config: Config): string[] {
  const { environment, dataDir, database } = config;
  const settings = [".env", ".kite-passport"].map((name) => join(environment.cwd, name));
  const keys = [secretFileIn(dataDir), ...railKeyFiles(config).map(({ name }) => join(dataDir, name))];
  const stored = database.kind === "file" ? ["", "-wal", "-shm", ".head"].map((suffix) => database.path + suffix) : [];
  return [...settings, dataDir, ...keys, ...stored].filter((path) => existsSync(path));
}

function exposedPaths(config: Config): string[] {
  return privatePaths(config).filter((path) => statSync(path).mode & GROUP_AND_OTHERS);
}

function git({ environment }: Config, args: string[], input?: string): { status: number | null; stdout: string } {
  return spawnSync("git", args, { cwd: environment.cwd, input, encoding: "utf8" });
}

/** Relative to the working folder. Outside a repository there are none. */
function unignoredPaths(config: Config): string[] {
  return privatePaths(config)
    .map((path) => relative(config.environment.cwd, path))
    .filter((path) => path !== "" && !path.startsWith("..") && !isAbsolute(path))
    .filter((path) => git(config, ["check-ignore", "--quiet", "--no-index", "--", path]).status === 1);
}

function trackedFilesWithSecrets(config: Config): string[] {
  const secrets = [...config.secrets, findRootSecret(config)].filter(Boolean);
  if (secrets.length === 0) return [];
  // On standard input, since any user can read a process's arguments.
  const { status, stdout } = git(config, ["grep", "--cached", "-l", "-F", "-f", "-"], secrets.join("\n"));
  return status === 0 ? stdout.trim().split("\n") : [];
}

export function checkFiles(config: Config): Findings {
  const exposed = exposedPaths(config).map((path) => `${path} is open to other users`);
  const Permissions = verdict(exposed, "settings, secret, wallet and database are private", HARDEN);
  if (git(config, ["rev-parse", "--git-dir"]).status !== 0)
    return { Permissions, Git: ok("not checked: git finds no repository here") };
  const unignored = unignoredPaths(config).map((path) => `${path} is not ignored`);
  const leaks = trackedFilesWithSecrets(config).map((path) => `${path} holds a secret that is in use`);
  return {
    Permissions,
    "Git ignore": verdict(unignored, "git ignores every private file", HARDEN),
    "Tracked secrets": verdict(leaks, "no tracked file holds a secret that is in use", REPLACE),
  };
}

/** Mends only what cannot lock the owner out or change a payment. Returns what it did. */
export function harden(config: Config): string[] {
  const changes = exposedPaths(config).map((path) => {
    chmodSync(path, statSync(path).mode & 0o700);
    return `Made ${path} private`;
  });
  for (const path of unignoredPaths(config)) {
    // Its folder may have been added a moment ago.
    if (!unignoredPaths(config).includes(path)) continue;
    appendFileSync(join(config.environment.cwd, ".gitignore"), `\n/${path.replace(/[*?[\\ ]/g, "\\$&")}\n`);
    changes.push(`Added ${path} to .gitignore`);
  }
  return changes;
}
