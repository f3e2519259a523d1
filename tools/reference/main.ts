import { writeFileSync } from "node:fs";
import { PAGE, referencePage } from "./page";

writeFileSync(PAGE, await referencePage());
