export { haltAll as POST } from "@/lib/http/routes/safety";
