import ipaddr from "ipaddr.js";
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

export class NotPublicError extends Error {
  override readonly name = "NotPublicError";
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

/** The socket dials the very addresses that were judged, so a name cannot change its answer in between. */
export function guardedLookup(resolve: Resolver, mayBePrivate: (hostname: string) => boolean): LookupFunction {
  return (hostname, options, callback) => {
    resolve(hostname).then(
      (addresses) => {
        const [first] = addresses;
        if (!first) return callback(new Error(`${hostname} has no address`), []);
        if (!mayBePrivate(hostname) && !addresses.every(({ address }) => isPublicAddress(address))) {
          // The address is left out: the agent reads this, and should not learn the private network from it.
          return callback(new NotPublicError(`${hostname} leads to a private address`), []);
        }
        return options.all ? callback(null, addresses) : callback(null, first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => callback(error, []),
    );
  };
}
