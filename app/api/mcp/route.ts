import { byMethod } from "@/lib/http/methods";
import { keepDriving } from "@/lib/http/keep-driving";
import { postMcp } from "@/lib/http/routes/mcp";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(keepDriving(postMcp));
