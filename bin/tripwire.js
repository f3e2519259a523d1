#!/usr/bin/env node
// CommonJS (see package.json here): the hook runs before every tool call, and starting the ES module loader is slow.
const [command, ...args] = process.argv.slice(2);
const answered = command === "hook" && module.require("../dist/hook.cjs").answerHook(args);
if (!answered) import("../dist/cli.js").then(({ main }) => main(process.argv));
