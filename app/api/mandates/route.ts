export { getMandates as GET, postMandate as POST } from "@/lib/http/routes/mandates";
