/** Whether a `NO_PROXY` list names this host: by `*`, by itself or by a domain above it, with or without the port. */
export function skipsProxy(noProxy: string, hostname: string, port: number | string): boolean {
  const names = [hostname, `${hostname}:${port}`].map((name) => `.${name.toLowerCase()}`);
  const entries = noProxy.toLowerCase().match(/[^\s,]+/g) ?? [];
  return entries.some((entry) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, "."))));
}
