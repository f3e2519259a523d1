import { byMethod } from "@/lib/http/methods";
import { postKey } from "@/lib/http/routes/proofs";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postKey);
