export { postPolicyApply as POST } from "@/lib/http/routes/policy";
