import { byMethod } from "@/lib/http/methods";
import { approveMany } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(approveMany);
