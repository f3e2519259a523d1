import { byMethod } from "@/lib/http/methods";
import { postPause } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postPause);
