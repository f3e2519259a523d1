export { getPreviewBacktest as GET } from "@/lib/http/routes/policy";
