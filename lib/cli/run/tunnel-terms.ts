/** The user name in the address of a run's proxy. */
export const RUN_USER = "tripwire-run";

/**
 * Asks the proxy not to answer a `CONNECT`. `tls.connect` must return its socket at once, so in a Node program the
 * handshake follows the request with no chance to read a reply in between.
 */
export const SILENT_HEADER = "tripwire-silent";
