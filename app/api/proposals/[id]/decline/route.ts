import { byMethod } from "@/lib/http/methods";
import { postProposalDecline } from "@/lib/http/routes/proposals";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postProposalDecline);
