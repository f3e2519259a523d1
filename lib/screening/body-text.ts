/** One way to read a body as text, and the way back to bytes. */
export interface BodyText {
  text: string;
  encode(text: string): Uint8Array;
}

const SAMPLE_BYTES = 4096;
/** Compressed data is about one ninth control bytes; text has next to none. */
const BINARY_SHARE = 0.05;
/** PNG, JPEG, GIF, PDF, ZIP, gzip, RIFF, Ogg, MP3, WebAssembly, Parquet and MP4. */
const BINARY_SIGNATURE =
  /^(?:89504e47|ffd8ff|47494638|25504446|504b0304|1f8b|52494646|4f676753|494433|0061736d|50415231|.{8}66747970)/;
const PROSE = /(?:[a-z]{2,12} ){3}/i;
const TEXT_TYPE = /^\s*text\/|json|xml|javascript|yaml|urlencoded/i;
const ENCODING_NAME = /charset\s*=\s*"?([\w-]+)/i;

const bufferOf = (body: Uint8Array): Buffer => Buffer.from(body.buffer, body.byteOffset, body.byteLength);
const reading = (body: Uint8Array, encoding: "utf8" | "latin1"): BodyText => ({
  text: bufferOf(body).toString(encoding),
  encode: (text) => Buffer.from(text, encoding),
});

function utf16(body: Uint8Array, bigEndian: boolean): BodyText {
  const ordered = (bytes: Buffer): Buffer => (bigEndian ? bytes.swap16() : bytes);
  return {
    text: ordered(Buffer.from(body.subarray(0, body.length & ~1))).toString("utf16le"),
    encode: (text) => ordered(Buffer.from(text, "utf16le")),
  };
}

function strictly(body: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(body);
  } catch {
    return undefined;
  }
}

function isBinary(body: Uint8Array): boolean {
  const sample = body.subarray(0, SAMPLE_BYTES);
  if (BINARY_SIGNATURE.test(bufferOf(body).toString("hex", 0, 8))) return true;
  // Padding is easy to add, so a body of unknown format is binary only if it also holds no run of words.
  const controls = sample.filter((byte) => byte < 9 || (byte > 13 && byte < 32)).length;
  return controls > sample.length * BINARY_SHARE && !PROSE.test(bufferOf(body).toString("latin1"));
}

/**
 * Every reading that a client might plausibly make. The merchant chooses the content type, so it can add a
 * reading but never rule one out. Binary content has none.
 */
export function* bodyReadings(body: Uint8Array, contentType: string): Generator<BodyText> {
  const charset = ENCODING_NAME.exec(contentType)?.[1]?.toLowerCase() ?? "utf-8";
  const sample = body.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [evenZeros, oddZeros] = sample.includes(0) ? [zerosAt(0), zerosAt(1)] : [0, 0];
  const mark = bufferOf(body).toString("hex", 0, 2);
  const lopsided = Math.abs(evenZeros - oddZeros) > sample.length / 4;
  const wide = mark === "fffe" || mark === "feff" || /^(?:utf-?16|ucs-?2)/.test(charset) || lopsided;
  const text = strictly(body, "utf-8");
  // Plain UTF-8 that claims to be UTF-16 would only decode to noise.
  if (wide && (text === undefined || sample.includes(0))) {
    yield utf16(
      body,
      mark === "feff" || (mark !== "fffe" && (lopsided ? evenZeros > oddZeros : charset.endsWith("be"))),
    );
  }
  if (text !== undefined) {
    yield { text, encode: (edited) => Buffer.from(edited) };
  } else if (TEXT_TYPE.test(contentType) || !isBinary(body)) {
    if (/^(?:iso-8859|latin|windows-125)/.test(charset)) yield reading(body, "latin1");
    yield reading(body, "utf8");
    // Node cannot write Shift JIS or GBK, so a body in one comes back as UTF-8 with a byte-order mark to say so.
    const declared = wide ? undefined : strictly(body, charset);
    if (declared) yield { text: declared, encode: (edited) => Buffer.from(`\ufeff${edited}`) };
  }
}
