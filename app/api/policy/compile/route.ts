export { postPolicyCompile as POST } from "@/lib/http/routes/policy";
