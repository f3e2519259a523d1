import js from "@eslint/js";
import next from "@next/eslint-plugin-next";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "e2e/**", "tools/**"];
const PURE = ["core", "screening", "ladder"];

/** From the bottom up. A folder may import from its own row and the rows above it in this list. */
const LAYERS = [
  PURE,
  ["system"],
  ["db"],
  ["ledger"],
  ["policy", "payees", "safety", "lessons", "identity", "approvals", "alerts"],
  ["payments"],
  ["payouts", "wallet"],
  ["reports"],
  ["proofs"],
  ["config", "adapters"],
  ["runtime"],
  ["ops", "demo"],
  ["http", "gateway", "mcp", "cli", "client"],
];

const folderImports = (folders) => folders.flatMap((folder) => [`@/lib/${folder}`, `@/lib/${folder}/*`]);
const NO_PARENT = { group: ["../*"], message: "Import from another folder through @/, so the layer rules can see it." };

function layerRule(folder, higherFolders) {
  const patterns = [
    NO_PARENT,
    { group: ["@/app/*", "@/components/*", "@/e2e/*", "@/tools/*"], message: "lib/ stands alone." },
  ];
  if (higherFolders.length > 0) {
    patterns.push({ group: folderImports(higherFolders), message: "Imports point down: see docs/architecture.md." });
  }
  if (folder !== "http") patterns.push({ regex: "^next($|/)", message: "Only lib/http knows about Next." });
  if (folder === "adapters") {
    patterns.push({ group: folderImports(["db", "ledger"]), message: "Adapters know nothing of the database." });
  }
  if (PURE.includes(folder)) {
    patterns.push({ regex: "^node:(?!crypto$|url$|util$|buffer$)", message: "Pure folders do no I/O." });
  }
  return { files: [`lib/${folder}/**`], ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

const ENVIRONMENT = { object: "process", property: "env", message: "Only lib/config reads the environment." };

export default defineConfig(
  {
    ignores: [
      ".next/",
      "dist/",
      "data/",
      "test-results/",
      "playwright-report/",
      ".stryker-tmp/",
      "next-env.d.ts",
      "e2e/release/*/",
    ],
  },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/consistent-type-imports": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["{app,components,lib}/**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-properties": ["error", ENVIRONMENT],
    },
  },
  {
    files: ["lib/**/*.ts"],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ["public/sw.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["lib/config/**"], rules: { "no-restricted-properties": "off" } },
  LAYERS.flatMap((layer, index) => layer.map((folder) => layerRule(folder, LAYERS.slice(index + 1).flat()))),
  {
    files: PURE.map((folder) => `lib/${folder}/**`),
    ignores: [...TESTS, "lib/core/retry.ts"],
    rules: {
      "no-restricted-globals": ["error", "fetch", "process", "setTimeout", "setInterval", "performance"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: "Pure folders take the time as an argument." },
        { object: "Math", property: "random", message: "Pure folders are deterministic." },
      ],
    },
  },
  { files: ["{app,components}/**"], extends: [next.configs["core-web-vitals"], reactHooks.configs.flat.recommended] },
  { files: TESTS, rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
