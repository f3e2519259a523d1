export { tick as GET } from "@/lib/http/routes/operations";
