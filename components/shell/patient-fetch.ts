/**
 * When the router's request for a page fails or is cut off, Next loads the address afresh, and a stopped server then
 * leaves the browser's own error page, which never recovers. This gives the router only whole answers, however long
 * the server is away. Every other request fails as it would.
 */
export function patientFetch(send: typeof fetch, retryMs: number): typeof fetch {
  return async (input, init) => {
    const headers = new Headers(init?.headers);
    if (!headers.has("rsc") || headers.has("next-router-prefetch")) return send(input, init);
    for (;;) {
      try {
        const response = await send(input, init);
        await response.clone().arrayBuffer();
        // A proxy in front answers for a server that is away.
        if (![502, 503, 504].includes(response.status)) return response;
      } catch (error) {
        if (init?.signal?.aborted) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  };
}
