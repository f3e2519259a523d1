import { buildProgram, buildWeb } from "./prepare-checkout.js";

buildProgram();
if (!process.argv.includes("--no-web")) buildWeb();
