// npm runs this before packing, and after installing a checkout or a git dependency.
import { buildClientTypes, buildProgram, buildWeb, install } from "./prepare-checkout.js";

install({ npmHasInstalled: ["install", "ci"].includes(process.env.npm_command) });
buildProgram();
buildClientTypes();
buildWeb();
