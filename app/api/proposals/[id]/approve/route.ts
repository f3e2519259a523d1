import { byMethod } from "@/lib/http/methods";
import { postProposalApproval } from "@/lib/http/routes/proposals";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postProposalApproval);
