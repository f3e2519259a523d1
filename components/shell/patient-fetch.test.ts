import { expect, test, vi } from "vitest";
import { patientFetch } from "./patient-fetch";

test("a page that is refused or cut off is asked for until it comes whole, and no other request is repeated", async () => {
  const cutOff = new ReadableStream({ pull: (stream) => stream.error(new TypeError("terminated")) });
  const send = vi
    .fn<typeof fetch>()
    .mockRejectedValueOnce(new TypeError("refused"))
    .mockResolvedValueOnce(new Response(cutOff))
    .mockResolvedValueOnce(new Response("", { status: 502 }))
    .mockResolvedValueOnce(new Response("the page"))
    .mockRejectedValue(new TypeError("refused"));
  const patient = patientFetch(send, 0);
  expect(await (await patient("/", { headers: { rsc: "1" } })).text()).toBe("the page");
  await expect(patient("/api/halt", { method: "POST" })).rejects.toThrow("refused");
  expect(send).toHaveBeenCalledTimes(5);
});
