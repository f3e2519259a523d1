import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

// Node holds a header as one character for each byte. These two get it back onto the wire as the same bytes.

/** After a `Content-Length`, Node decodes a `Content-Disposition` as UTF-8, and then garbles or refuses it. */
export function lengthLast<Headers extends OutgoingHttpHeaders>(headers: Headers): Headers {
  const isLength = ([name]: [string, unknown]): number => Number(name.toLowerCase() === "content-length");
  return Object.fromEntries(Object.entries(headers).sort((a, b) => isLength(a) - isLength(b))) as Headers;
}

/** Sends the head ahead of its body. Node 20's `flushHeaders` would encode it as UTF-8 a second time. */
export function flushHead(response: ServerResponse): void {
  if (!response.writableEnded) response.write("", "latin1");
}
