import { type Route, route } from "@/lib/http/route";
import { openApiDocument } from "./document";
import { ROUTES } from "./routes";

let described: object | undefined;

export const getOpenApi: Route = route(
  { method: "GET", path: "/api/openapi.json", summary: "This API, as an OpenAPI 3.1 document", access: "open" },
  // Built once, because anyone may ask for it.
  () => (described ??= openApiDocument([...ROUTES, getOpenApi].map(({ spec }) => spec))),
);
