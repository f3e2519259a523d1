// Every rail, exported under the name that TRIPWIRE_RAIL picks it by.
export { kite } from "./kite/definition";
export { x402 } from "./x402/definition";
