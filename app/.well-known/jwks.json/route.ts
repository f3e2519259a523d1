import { byMethod } from "@/lib/http/methods";
import { getKeys } from "@/lib/http/routes/proofs";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getKeys);
