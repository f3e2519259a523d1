export { getPolicyVersions as GET } from "@/lib/http/routes/policy";
