export { deleteShadow as DELETE, getShadow as GET, postShadow as POST } from "@/lib/http/routes/policy-shadow";
