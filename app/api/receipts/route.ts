export { list as GET } from "@/lib/http/routes/receipts";
