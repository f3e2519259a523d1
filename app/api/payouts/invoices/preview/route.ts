import { byMethod } from "@/lib/http/methods";
import { postImportPreview } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postImportPreview);
