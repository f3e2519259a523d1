export { postPolicyPreview as POST } from "@/lib/http/routes/policy";
