export { download as GET } from "@/lib/http/routes/receipts";
