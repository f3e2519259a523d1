export { postPolicyTest as POST } from "@/lib/http/routes/policy";
