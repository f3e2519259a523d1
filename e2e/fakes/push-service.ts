import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { importJWK, jwtVerify } from "jose";
import { serveHttps } from "./merchant/server";

const MAX_MESSAGE_BYTES = 4096;

/** A push service (RFC 8030, RFC 8292) and the one browser behind it, which decrypts as RFC 8291 says. */
export async function startPushService() {
  const browser = createECDH("prime256v1");
  const [browserKey, auth] = [browser.generateKeys(), randomBytes(16)];
  const shown: { title: string; body: string; path: string }[] = [];
  const state = { subscribedWith: "", hasEnded: false, requests: 0 };

  function decrypt(message: Buffer) {
    const [salt, senderKey, sealed] = [message.subarray(0, 16), message.subarray(21, 86), message.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), browserKey, senderKey]);
    const material = Buffer.from(hkdfSync("sha256", browser.computeSecret(senderKey), auth, info, 32));
    const derive = (name: string, bytes: number) =>
      Buffer.from(hkdfSync("sha256", material, salt, `Content-Encoding: ${name}\0`, bytes));
    const decipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12));
    decipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]);
    return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }

  async function isFromSubscriber(authorization = "") {
    const point = Buffer.from(state.subscribedWith, "base64url");
    const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
    const key = await importJWK({ kty: "EC", crv: "P-256", x, y }, "ES256");
    const token = /^vapid t=([^,]+), k=/.exec(authorization)?.[1] ?? "";
    return jwtVerify(token, key, { audience: server.origin, requiredClaims: ["exp", "sub"] }).catch(() => false);
  }

  const server = await serveHttps(async (request, response) => {
    const message = await buffer(request);
    state.requests++;
    if (state.hasEnded) return response.writeHead(410).end();
    if (!(await isFromSubscriber(request.headers.authorization))) return response.writeHead(403).end();
    if (!request.headers.ttl || request.headers["content-encoding"] !== "aes128gcm")
      return response.writeHead(400).end();
    if (message.length > MAX_MESSAGE_BYTES) return response.writeHead(413).end();
    shown.push(decrypt(message));
    response.writeHead(201).end();
  });

  function subscribe(applicationServerKey: string) {
    Object.assign(state, { subscribedWith: applicationServerKey, hasEnded: false });
    const keys = { p256dh: browserKey.toString("base64url"), auth: auth.toString("base64url") };
    return { endpoint: `${server.origin}/push/one`, expirationTime: null, keys };
  }

  return { ...server, shown, state, subscribe };
}
