import { byMethod } from "@/lib/http/methods";
import { keepDriving } from "@/lib/http/keep-driving";
import { postImport } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(keepDriving(postImport));
