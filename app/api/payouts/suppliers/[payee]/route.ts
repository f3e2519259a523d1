import { byMethod } from "@/lib/http/methods";
import { deleteSupplier } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteSupplier);
