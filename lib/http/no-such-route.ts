import { withDefaultHeaders } from "./reply";

/** A program that mistypes a path gets an error in the API's own shape, not a web page. */
export function noSuchRoute(): Response {
  const body = { error: "There is no such route. GET /api/openapi.json lists them.", code: "not_found" };
  return withDefaultHeaders(Response.json(body, { status: 404 }));
}
