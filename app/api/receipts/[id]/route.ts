export { read as GET } from "@/lib/http/routes/receipts";
