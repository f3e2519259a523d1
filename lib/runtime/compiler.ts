import { createModelCompiler } from "@/lib/adapters/models/policy-compiler";
import type { Config } from "@/lib/config/config";
import type { PolicyCompiler } from "@/lib/policy/compiler";
import { offlineCompiler } from "@/lib/policy/english/offline-compiler";

/** The offline compiler may run in live mode too: it decides no payment, and the owner reads its diff. */
export function compilerFor({ serv }: Config): PolicyCompiler {
  return serv ? createModelCompiler(serv) : offlineCompiler;
}
