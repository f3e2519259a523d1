// Sets a checkout up, then runs one of its TypeScript tools, such as the benchmark.
import { buildProgram, install, run } from "./prepare-checkout.js";

install();
buildProgram();
run(process.execPath, ["--import", "tsx", ...process.argv.slice(2)], "inherit");
