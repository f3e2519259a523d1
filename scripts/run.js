// `npm start` and its like: sets a checkout up, then becomes the `tripwire` program, so signals reach it directly.
import { buildProgram, buildWeb, install } from "./prepare-checkout.js";

install();
buildProgram();
if (process.argv[2] === "start") buildWeb();
// npm moves to the package's folder. Settings and data belong to the one where the command was typed.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../bin/tripwire.js");
