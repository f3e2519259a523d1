// In a file of its own, so that it stays the empty Next route that the benchmark measures against.
export { health as GET } from "@/lib/http/routes/operations";
export {
  serveApi as DELETE,
  serveApi as OPTIONS,
  serveApi as PATCH,
  serveApi as POST,
  serveApi as PUT,
} from "@/lib/http/router";
