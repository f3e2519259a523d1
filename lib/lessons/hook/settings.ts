import type { Places } from "@/lib/lessons/built-ins/payments";

export interface HookOptions {
  lessons?: string;
  home?: string;
  dataDir?: string;
  policy?: string;
  server?: string;
  halt?: boolean;
}

export interface HookSettings extends Places {
  /** MCP calls are refused while Tripwire is halted. */
  obeysHalt: boolean;
}

const FLAGS = [
  ["--lessons", "lessons"],
  ["--home", "home"],
  ["--data-dir", "dataDir"],
  ["--policy", "policy"],
  ["--server", "server"],
] as const;

/** Undefined for anything but these options, such as `install` or `--help`: the full command line handles those. */
export function optionsFrom(args: string[]): HookOptions | undefined {
  const options: HookOptions = {};
  for (let place = 0; place < args.length; place++) {
    const name = FLAGS.find(([flag]) => flag === args[place])?.[1];
    if (args[place] === "--halt") options.halt = true;
    else if (name && place + 1 < args.length) options[name] = args[++place];
    else return undefined;
  }
  return options;
}

export function argumentsFor(options: HookOptions): string[] {
  const valued = FLAGS.flatMap(([flag, name]) => (options[name] === undefined ? [] : [flag, options[name]]));
  return options.halt ? [...valued, "--halt"] : valued;
}
