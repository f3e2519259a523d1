export { ready as GET } from "@/lib/http/routes/operations";
