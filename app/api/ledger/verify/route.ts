export { verify as GET } from "@/lib/http/routes/safety";
