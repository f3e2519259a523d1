export { getSuppliers as GET, postSupplier as POST } from "@/lib/http/routes/payouts/board";
