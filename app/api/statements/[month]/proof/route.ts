import { byMethod } from "@/lib/http/methods";
import { getStatementProof } from "@/lib/http/routes/proofs";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getStatementProof);
