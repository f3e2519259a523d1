// Every scheme, exported under the name that a signed request saves.
export { exactEvm } from "./exact-evm/scheme";
export { exactSolana } from "./exact-solana/scheme";
