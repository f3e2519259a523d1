// Writes the declarations of `tripwire/client` to dist/types. A user's compiler does not know our `@/` alias.
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

const OUT_DIR = "dist/types";

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const program = ts.createProgram(["lib/client/index.ts", "lib/client/payouts.ts"], {
  ...ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, resolve(".")).options,
  ...{ noEmit: false, incremental: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
  rootDir: ".",
  outDir: OUT_DIR,
});

const { diagnostics } = program.emit(undefined, (file, text) => {
  const root = relative(dirname(file), OUT_DIR).replaceAll("\\", "/");
  const portable = text.replace(/"(@|\.)\/([\w/-]+)"/g, (_, from, path) => `"${from === "@" ? root : "."}/${path}.js"`);
  ts.sys.writeFile(file, portable);
});
// JSON files are reported as skipped, since they have no declarations. Only a diagnostic is a failure.
if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
