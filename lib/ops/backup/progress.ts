export type OnProgress = (text: string) => void;

/** Passes chunks on, saying how many megabytes have gone by. */
export async function* counted(
  chunks: AsyncIterable<Uint8Array>,
  doing: string,
  onProgress?: OnProgress,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    onProgress?.(`${doing}: ${Math.round(bytes / 1e6)} MB`);
    yield chunk;
  }
}
