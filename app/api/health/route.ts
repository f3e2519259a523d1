export { health as GET } from "@/lib/http/routes/operations";
