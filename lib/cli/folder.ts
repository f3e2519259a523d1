import { statSync } from "node:fs";
import { resolve } from "node:path";
import { TripwireError } from "@/lib/core/errors";
import { type Environment, readEnvironment } from "@/lib/config/environment";

export const FOLDER_ARGUMENT = ["[folder]", "the server's folder (default: this one)"] as const;

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The settings that a command typed in that folder would see. */
export function environmentIn(folder = "."): Environment {
  if (!isFolder(folder)) throw new TripwireError("not_found", `${folder} is not a folder. Name the server's folder.`);
  return readEnvironment(resolve(folder));
}
