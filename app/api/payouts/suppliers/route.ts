import { byMethod } from "@/lib/http/methods";
import { getSuppliers, postSupplier } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getSuppliers, postSupplier);
