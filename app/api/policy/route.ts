export { getPolicy as GET } from "@/lib/http/routes/policy";
