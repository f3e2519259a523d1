import { createStructuredChat } from "@/lib/adapters/models/structured-chat";
import { createServCompiler } from "@/lib/adapters/serv/compiler";
import type { Config } from "@/lib/config/config";
import type { PolicyCompiler } from "@/lib/policy/compiler";
import { offlineCompiler } from "@/lib/policy/english/offline-compiler";

/** The offline compiler may run in live mode too: it decides no payment, and the owner reads its diff. */
export function compilerFor({ serv }: Config): PolicyCompiler {
  return serv ? createServCompiler(createStructuredChat(serv)) : offlineCompiler;
}
