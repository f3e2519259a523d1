import { GATEWAY_HEADERS } from "@/lib/gateway/terms";

const METHODS = ["get", "head", "post", "put", "patch", "delete", "options"];
export const ANY_BYTES = { content: { "*/*": {} } };

function operation(method: string): object {
  const target = "The merchant's host, path and query, without the scheme. Its slashes are not escaped.";
  return {
    operationId: `${method}Pay`,
    summary: "Send a request to a merchant, and pay for it if the merchant asks and the ladder agrees.",
    description: "For an agent.",
    tags: ["pay"],
    security: [{ bearer: [] }],
    parameters: [
      { name: "target", in: "path", required: true, description: target, schema: { type: "string" } },
      ...GATEWAY_HEADERS.map((name) => ({ name, in: "header", required: false, schema: { type: "string" } })),
    ],
    requestBody: ["post", "put", "patch"].includes(method) ? ANY_BYTES : undefined,
    responses: {
      402: { description: "Refused, waiting or unknown: `{error, code, status, id, receipt}`." },
      default: {
        description:
          "The merchant's own status, headers and bytes, or an error of Tripwire's, whose code is in the header `Tripwire-Error`.",
        ...ANY_BYTES,
      },
    },
  };
}

/** The gateway takes any bytes and gives any bytes, so it has no schema to be described from. */
export const GATEWAY_PATHS = {
  "/api/pay/{target}": Object.fromEntries(METHODS.map((method) => [method, operation(method)])),
};
