export { doctor as POST } from "@/lib/http/routes/doctor";
