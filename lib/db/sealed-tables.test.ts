import { expect, test } from "vitest";
import { SEALED_TABLES } from "./sealed-tables";

test("every sealed table is verified", () => {
  const exported = Object.values(import.meta.glob<object>("./schema/*.ts", { eager: true })).flatMap(Object.entries);
  const sealed = exported.filter(([, value]) => value.table && value.columns);
  expect(sealed.length).toBeGreaterThan(0);
  expect(sealed.filter(([, value]) => !SEALED_TABLES.includes(value)).map(([name]) => name)).toEqual([]);
});
