import { byMethod } from "@/lib/http/methods";
import { getBeneficiaries, postBeneficiary } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getBeneficiaries, postBeneficiary);
