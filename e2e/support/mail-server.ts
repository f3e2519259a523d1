import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";

const PASSWORD = "p@ss/word-of-the-relay";

/** A real SMTP server on loopback, which asks for a password. */
export async function startMailServer() {
  const received: (Email & { recipients: string[] })[] = [];
  const state = { isDown: false };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    onConnect: (_session, done) => done(state.isDown ? new Error("Try again later") : null),
    onAuth: ({ password }, _session, done) => done(password === PASSWORD ? null : new Error("No"), { user: "relay" }),
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(await buffer(stream));
      received.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address() as AddressInfo;
  const env = {
    NOTIFY_SMTP_URL: `smtp://relay:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`,
    NOTIFY_MAIL_FROM: "tripwire@example.com",
  };
  return { received, state, env, close: () => new Promise<void>((resolve) => server.close(resolve)) };
}
