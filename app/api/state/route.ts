export { state as GET } from "@/lib/http/routes/state";
