import { buildClientTypes, buildProgram, buildWeb } from "./prepare-checkout.js";

buildProgram();
if (!process.argv.includes("--no-web")) {
  buildClientTypes();
  buildWeb();
}
