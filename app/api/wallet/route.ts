import { byMethod } from "@/lib/http/methods";
import { wallet } from "@/lib/http/routes/wallet";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(wallet);
