export { getSession as GET } from "@/lib/http/routes/session";
