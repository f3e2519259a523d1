export { decline as POST } from "@/lib/http/routes/decisions";
