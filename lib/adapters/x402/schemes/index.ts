// Every scheme, exported under the name that a signed request saves.
export { exactEvm } from "./exact-evm/scheme";
export { exactSolana } from "./exact-solana/scheme";
export { uptoEvm } from "./upto-evm/scheme";
export { chargeEvm } from "./charge-evm/scheme";
export { chargeTempo } from "./charge-tempo/scheme";
