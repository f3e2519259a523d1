import { expect, test } from "vitest";
import { screenBody } from "./screen-body";

test("long bodies that are screened at once each come back as themselves", async () => {
  const png = Buffer.from("89504e470d0a1a0a", "hex");
  const images = [0xfe, 0xff].map((byte) => Buffer.concat([png, Buffer.alloc(100_000, byte)]));
  const screened = await Promise.all(images.map((image) => screenBody(() => [image], "image/png", "remove")));
  expect(screened.map(({ body }, place) => images[place]!.equals(body))).toEqual([true, true]);
});
