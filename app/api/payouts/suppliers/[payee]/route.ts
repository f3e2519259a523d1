export { deleteSupplier as DELETE } from "@/lib/http/routes/payouts/board";
