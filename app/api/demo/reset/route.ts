export { reset as POST } from "@/lib/http/routes/demo";
