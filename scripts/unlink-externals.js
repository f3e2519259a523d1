// Next imports each unbundled package through a symlink named `<package>-<hash>`, and npm packs no symlinks.
// Importing the packages by their own names lets the build run wherever it is installed.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const LINKS = ".next/node_modules";

const aliases = (existsSync(LINKS) ? readdirSync(LINKS) : []).flatMap((name) =>
  name.startsWith("@") ? readdirSync(join(LINKS, name)).map((inner) => `${name}/${inner}`) : name,
);

for (const name of readdirSync(".next/server", { recursive: true }).filter((file) => file.endsWith(".js"))) {
  const path = join(".next/server", name);
  const code = readFileSync(path, "utf8");
  const direct = aliases.reduce(
    (text, alias) => text.replaceAll(`"${alias}`, `"${alias.replace(/-[0-9a-f]+$/, "")}`),
    code,
  );
  if (direct !== code) writeFileSync(path, direct);
}
rmSync(LINKS, { recursive: true, force: true });
