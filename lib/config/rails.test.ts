import { expect, test } from "vitest";
import { readRailsConfig } from "./rails";

test("Kite's programs get their own settings and the system's, and none of Tripwire's", () => {
  const passed = { HOME: "/home/a", XDG_CONFIG_HOME: "/etc/a", KPASS_PROFILE: "work", KSEARCH_CATALOG: "a.json" };
  const kept = { KPASS_LOGIN_CODE: "ABCD1234", KITE_SESSION_ID: "s1", SERV_API_KEY: "key", OTHER_PASSWORD: "word" };
  expect(readRailsConfig({ cwd: "/", variables: { ...passed, ...kept }, problems: [] }, []).kite.env).toEqual(passed);
});
