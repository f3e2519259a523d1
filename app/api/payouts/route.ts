export { getBoard as GET } from "@/lib/http/routes/payouts/board";
