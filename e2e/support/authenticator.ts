import { createHash, createPublicKey, generateKeyPairSync, type JsonWebKey, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";

const USER_PRESENT = 0x01;
const USER_VERIFIED = 0x04;
const HAS_CREDENTIAL = 0x40;

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest();
const encode = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64url");

/** Ways for a device or a browser to answer other than as asked. */
export interface Quirks {
  origin?: string;
  userVerified?: boolean;
  counter?: number;
}

export function newDeviceKey(): { id: string; key: JsonWebKey } {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return { id: encode(randomBytes(16)), key: privateKey.export({ format: "jwk" }) };
}

/** One ES256 passkey in software, as a browser at `origin` would present it. */
export function softwareAuthenticator(origin: string, { id, key } = newDeviceKey()) {
  const privateKey = { key, format: "jwk" } as const;
  const publicKey = createPublicKey(privateKey);
  const rawId = Buffer.from(id, "base64url");
  const credential = { id, rawId: id, type: "public-key", clientExtensionResults: {} };

  function clientData(type: string, challenge: string, quirks: Quirks) {
    return Buffer.from(JSON.stringify({ type, challenge, origin: quirks.origin ?? origin }));
  }

  /** The counter stays at zero, as a synced passkey's does, so it is never what catches a replay. */
  function authenticatorData(flags: number, { userVerified = true, counter = 0 }: Quirks) {
    const rest = Buffer.alloc(5);
    rest.writeUInt8(flags | USER_PRESENT | (userVerified ? USER_VERIFIED : 0));
    rest.writeUInt32BE(counter, 1);
    return Buffer.concat([sha256(new URL(origin).hostname), rest]);
  }

  function coseKey() {
    const { x = "", y = "" } = publicKey.export({ format: "jwk" });
    const point = (coordinate: string) => new Uint8Array(Buffer.from(coordinate, "base64url"));
    const [ec2, es256, p256] = [2, -7, 1];
    const fields: [number, number | Uint8Array][] = [
      [1, ec2],
      [3, es256],
      [-1, p256],
      [-2, point(x)],
      [-3, point(y)],
    ];
    return isoCBOR.encode(new Map(fields));
  }

  return {
    id,

    create({ challenge }: { challenge: string }, quirks: Quirks = {}) {
      const model = Buffer.alloc(16);
      const authData = Buffer.concat([
        authenticatorData(HAS_CREDENTIAL, quirks),
        model,
        Buffer.of(0, rawId.length),
        rawId,
        coseKey(),
      ]);
      const attestation = new Map<string, string | Uint8Array | Map<string, string>>([
        ["fmt", "none"],
        ["attStmt", new Map()],
        ["authData", new Uint8Array(authData)],
      ]);
      const response = {
        clientDataJSON: encode(clientData("webauthn.create", challenge, quirks)),
        attestationObject: encode(isoCBOR.encode(attestation)),
        transports: ["internal"],
      };
      return { ...credential, response };
    },

    /** Takes the `passkey` field of a 403, and gives the `assertion` to repeat the request with. */
    get({ challenge }: { challenge: string }, quirks: Quirks = {}) {
      const [data, client] = [authenticatorData(0, quirks), clientData("webauthn.get", challenge, quirks)];
      const signature = sign("sha256", Buffer.concat([data, sha256(client)]), privateKey);
      const response = {
        clientDataJSON: encode(client),
        authenticatorData: encode(data),
        signature: encode(signature),
      };
      return { ...credential, response };
    },
  };
}

export type SoftwareAuthenticator = ReturnType<typeof softwareAuthenticator>;
