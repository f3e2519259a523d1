export { getOpenApi as GET } from "@/lib/http/openapi/route";
